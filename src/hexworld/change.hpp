#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>

namespace shoal::detail::hex {

/// The fingerprint is the sum of each block's bits times the weight of its place, less that sum for the generated land.
/// So it follows an edit in constant time, and no chunk has to be loaded for it. A place's weight is the product of
/// these two.
constexpr std::uint64_t weight_of_section(int id) { return mix_bits(~static_cast<std::uint64_t>(id)) | 1; }
constexpr std::uint32_t weight_of_index(int index) { return static_cast<std::uint32_t>(mix_bits(index + 1) >> 32 | 1); }

/// How one state of a section differs from another.
struct Change {
    /// Those that differ in any block.
    std::uint32_t bits = 0;
    /// Whether any block is drawn differently, with no overlay.
    bool shows = false;
    /// Along each axis, a bit for each place where any block differs.
    ivec3 places{0};
    /// Of each block's growth times the weight of its index.
    std::uint64_t sum = 0;

    /// The sections, from -1 to 1 along each axis, that have a block within `reach` of one that differs.
    ivec3 first_touched(int reach) const { return -ivec3(glm::notEqual(places & ((1 << reach) - 1), ivec3(0))); }
    ivec3 last_touched(int reach) const { return ivec3(glm::notEqual(places >> (16 - reach), ivec3(0))); }

    friend bool operator==(const Change&, const Change&) = default;
};

}  // namespace shoal::detail::hex
