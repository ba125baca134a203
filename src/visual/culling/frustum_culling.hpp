#pragma once

#include <shoal/simd/target.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/render_view.hpp>

namespace shoal::detail {

/// A *bin* is all that culling decides about an instance, in one byte: whether it is mirrored, its LOD, and whether the
/// camera, the sun or both see it. In a list sorted by bin, the visible instances of one LOD lie together, and so do
/// the shadow casters, though each instance is listed once.
namespace bins {

inline constexpr int visible_only = 0;
inline constexpr int both = 1;
inline constexpr int shadow_only = 2;
inline constexpr int lod_count = Assets::max_levels;

constexpr std::uint8_t of(bool mirrored, int lod, int passes) {
    return static_cast<std::uint8_t>(((mirrored ? lod_count : 0) + lod) * 3 + passes);
}

/// The bin of an instance that is culled from both the camera's view and the shadow map.
inline constexpr std::uint8_t hidden = 2 * lod_count * 3;
inline constexpr std::size_t count = hidden + 1;
/// SIMD code may read an array of bins this many bytes past its end.
inline constexpr std::size_t padding = 64;

constexpr bool is_visible(std::uint8_t bin) { return bin != hidden && bin % 3 != shadow_only; }
constexpr bool casts(std::uint8_t bin) { return bin != hidden && bin % 3 != visible_only; }

}  // namespace bins

/// What culling and LOD selection need to know of a Look: its bounding sphere in model space, and its LOD thresholds.
struct CullingShape {
    vec3 center{0};
    float radius = 0;
    /// For each LOD after the finest, the size in pixels at or below which it is used. The sizes fall.
    std::vector<float> lod_thresholds = {};
    bool casts_shadow = false;
    /// Whether a mirrored instance, whose winding is reversed, needs a draw call of its own.
    bool splits_mirrored = true;
};

/// Encloses the bounding spheres of a page's instances, so that the page can be culled as a whole.
struct PageBounds {
    Bounds centers;
    float min_radius = 0;
    float max_radius = 0;
    /// Whether every instance is finite and none is mirrored. Only then can the page be culled as a whole.
    bool is_regular = false;
};

/// The result of testing a page's bounds against a frustum plane or a culling volume.
enum class PlaneSide : std::uint8_t { outside, straddling, inside };

/// Whether a page's spheres lie on the inner side of a plane, on the outer, or possibly on both.
inline PlaneSide classify(const vec4& plane, const PageBounds& bounds) {
    const vec3 middle = (bounds.centers.low + bounds.centers.high) / 2.0F;
    const float distance = glm::dot(vec3(plane), middle) + plane.w;
    const float spread = glm::dot(glm::abs(vec3(plane)), bounds.centers.high - middle);
    if (!(distance + spread >= -bounds.max_radius)) return PlaneSide::outside;
    return distance - spread >= -bounds.min_radius ? PlaneSide::inside : PlaneSide::straddling;
}

/// The most instances in one page. It is a multiple of the lanes of any SIMD vector.
inline constexpr std::size_t max_page_rows = 256;

/// Frustum-culls one page, and chooses its LODs: writes the bin of each instance to `bins`, an array of
/// `max_page_rows`. Unless `copy` is null, it also copies the matrices there with non-temporal stores. `copy` must be
/// aligned to 64 bytes, and is complete after `finish_copies` on the same thread.
PageBounds cull_instances(SimdTarget simd, const RenderView& view, const CullingShape& shape,
                          std::span<const LocalToWorld> matrices, std::uint8_t* bins, LocalToWorld* copy);
/// Fences the non-temporal stores that `cull_instances` has made on this thread.
void finish_copies();

/// Writes to `out` the slot of each instance whose bin is `wanted`. The first of `bins` belongs to `first_slot`.
void list_slots(SimdTarget simd, std::span<const std::uint8_t> bins, std::uint8_t wanted, std::uint32_t first_slot,
                std::uint32_t* out);

/// Culls a page as a whole: returns the bin of all its instances, if its bounds show that they have the same one.
std::optional<std::uint8_t> cull_whole_page(const RenderView& view, const CullingShape& shape,
                                            const PageBounds& bounds);

}  // namespace shoal::detail
