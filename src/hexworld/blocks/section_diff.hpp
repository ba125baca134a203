#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/math/vector.hpp>

#include <cstdint>

namespace shoal::detail::hex {

/// One factor of a block's weight in the world's fingerprint. The fingerprint is an incremental hash: the sum of each
/// block's bits times its weight, less the same sum for the generated land. An edit updates it in constant time, and no
/// chunk has to be loaded to compute it.
constexpr std::uint64_t weight_of_section(int id) { return mix_bits(~static_cast<std::uint64_t>(id)) | 1; }
/// The factor of a block's weight in the fingerprint that comes from its index within its section.
constexpr std::uint32_t weight_of_index(int index) { return static_cast<std::uint32_t>(mix_bits(index + 1) >> 32 | 1); }

/// How one state of a section differs from another.
struct SectionDiff {
    /// The bits that differ in at least one block.
    std::uint32_t bits = 0;
    /// Whether the change alters how any block is drawn when no overlay is shown.
    bool is_visible = false;
    /// For each axis, bit n is set if some block with the coordinate n differs.
    ivec3 axis_masks{0};
    /// The sum over all blocks of (new bits - old bits) times `weight_of_index`: the fingerprint's change, before the
    /// section's own weight.
    std::uint64_t weighted_sum = 0;

    /// The low corner of the box of sections that have a block within `reach` of a changed one, as an offset from this
    /// section: -1 or 0 on each axis.
    ivec3 first_touched(int reach) const { return -ivec3(glm::notEqual(axis_masks & ((1 << reach) - 1), ivec3(0))); }
    /// The high corner of the box that starts at `first_touched`: 0 or 1 on each axis.
    ivec3 last_touched(int reach) const { return ivec3(glm::notEqual(axis_masks >> (16 - reach), ivec3(0))); }

    friend bool operator==(const SectionDiff&, const SectionDiff&) = default;
};

}  // namespace shoal::detail::hex
