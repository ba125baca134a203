#pragma once

#include <shoal/simd/target.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/assets.hpp>

#include "visual/view.hpp"

namespace shoal::detail {

/// All that culling decides about an instance, in a byte. Listed by bin, the instances of one level that the camera
/// sees lie together, and so do those that cast shadows, though each is listed once.
namespace bins {

inline constexpr int seen_only = 0;
inline constexpr int both = 1;
inline constexpr int casting_only = 2;
inline constexpr int levels = Assets::max_levels;

constexpr std::uint8_t of(bool mirrored, int level, int passes) {
    return static_cast<std::uint8_t>(((mirrored ? levels : 0) + level) * 3 + passes);
}

inline constexpr std::uint8_t hidden = 2 * levels * 3;
inline constexpr std::size_t count = hidden + 1;
/// An array of them may be read this far past its end.
inline constexpr std::size_t padding = 64;

constexpr bool is_seen(std::uint8_t bin) { return bin != hidden && bin % 3 != casting_only; }

}  // namespace bins

/// What culling needs to know of a Look.
struct Silhouette {
    vec3 center{0};
    float radius = 0;
    /// For each level after the first, its `pixels`. They fall.
    std::vector<float> level_pixels;
    bool casts_shadow = false;
    /// Whether an instance that is turned inside out needs a draw of its own.
    bool has_sides = true;

    /// For something that is `across` wide, where a pixel is `pixel` wide.
    int level_for(float across, float pixel) const;
};

/// Sums up the bounding spheres of some instances.
struct Extent {
    Bounds centers;
    float least_radius = 0;
    float most_radius = 0;
    /// Whether none of them is mirrored or not finite.
    bool plain = false;
};

enum class Overlap : std::uint8_t { none, some, all };

/// How much of an extent is on the inner side of a plane.
inline Overlap overlap(const vec4& plane, const Extent& extent) {
    const vec3 middle = (extent.centers.low + extent.centers.high) / 2.0F;
    const float distance = glm::dot(vec3(plane), middle) + plane.w;
    const float spread = glm::dot(glm::abs(vec3(plane)), extent.centers.high - middle);
    if (!(distance + spread >= -extent.most_radius)) return Overlap::none;
    return distance - spread >= -extent.least_radius ? Overlap::all : Overlap::some;
}

/// The most instances for one call: a whole number of any vector.
inline constexpr std::size_t max_page_rows = 320;

/// Writes the bin of each instance, to an array of `max_page_rows`. While it has the matrices at hand, it also copies
/// them to `copy`, unless that is null, past the cache. That must be aligned to 64 bytes, and is complete after
/// `finish_copies` on the same thread.
Extent cull_instances(SimdTarget simd, const View& view, const Silhouette& silhouette,
                      std::span<const LocalToWorld> matrices, std::uint8_t* bins, LocalToWorld* copy);
void finish_copies();

/// Writes the slot of each of the `bins` that is `wanted`.
void list_slots(SimdTarget simd, std::span<const std::uint8_t> bins, std::uint8_t wanted, std::uint32_t first_slot,
                std::uint32_t* out);

/// The bin of all the instances of an extent, if they plainly have the same one.
std::optional<std::uint8_t> cull_extent(const View& view, const Silhouette& silhouette, const Extent& extent);

}  // namespace shoal::detail
