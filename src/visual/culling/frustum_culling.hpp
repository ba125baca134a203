#pragma once

#include <shoal/simd/target.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/render_view.hpp>

namespace shoal::detail {

/// A *bin* is all that culling decides about an instance, in one byte: whether it is mirrored, its LOD, whether the
/// camera sees it, and the innermost cascade that it casts a shadow in. Each instance is listed once, and yet in a list
/// sorted by bin, one LOD's visible instances lie together, and so do the casters of each cascade:
///
///     visible_only   seen(0)   seen(1)   seen(2)   unseen(2)   unseen(1)   unseen(0)
namespace bins {

inline constexpr int visible_only = 0;
inline constexpr int passes_per_lod = 1 + 2 * TierFeatures::max_cascades;
constexpr int seen(int cascade) { return 1 + cascade; }
constexpr int unseen(int cascade) { return passes_per_lod - 1 - cascade; }
inline constexpr int last_visible = seen(TierFeatures::max_cascades - 1);
inline constexpr int lod_count = Assets::max_levels;

constexpr std::uint8_t of(bool mirrored, int lod, int passes) {
    return static_cast<std::uint8_t>(((mirrored ? lod_count : 0) + lod) * passes_per_lod + passes);
}

/// The bin of an instance that is culled from both the camera's view and the shadow maps.
inline constexpr std::uint8_t hidden = 2 * lod_count * passes_per_lod;
inline constexpr std::size_t count = hidden + 1;
/// SIMD code may read an array of bins this many bytes past its end.
inline constexpr std::size_t padding = 64;

constexpr bool is_visible(std::uint8_t bin) { return bin != hidden && bin % passes_per_lod <= last_visible; }
constexpr bool casts(std::uint8_t bin) { return bin != hidden && bin % passes_per_lod != visible_only; }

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

/// The four sides of a cascade: left, right, bottom and top.
inline std::span<const vec4> sides_of(const ShadowView& cascade) { return cascade.casters.planes().first(4); }

/// The most instances in one page. It is a multiple of the lanes of any SIMD vector.
inline constexpr std::size_t max_page_rows = 256;

/// Frustum-culls one page, and chooses its LODs: writes the bin of each instance to `bins`, an array of
/// `max_page_rows`. Unless `copy` is null, it also copies the matrices there with non-temporal stores. `copy` must be
/// aligned to 64 bytes, and is complete after `finish_copies` on the same thread.
PageBounds cull_instances(SimdTarget simd, const RenderView& view, const CullingShape& shape,
                          std::span<const LocalToWorld> matrices, std::uint8_t* bins, LocalToWorld* copy);
/// Fences the non-temporal stores that `cull_instances` has made on this thread.
void finish_copies();

/// The bins that a page has instances in, other than `bins::hidden`. There are seldom more than a few.
struct BinCounts {
    struct Entry {
        std::uint8_t bin;
        std::uint16_t count;
    };

    std::span<const Entry> present() const { return std::span(entries).first(size); }

    std::uint32_t size = 0;
    std::array<Entry, bins::hidden> entries;
};

/// Counts the instances of one page by their bins.
void count_bins(SimdTarget simd, std::span<const std::uint8_t> bins, BinCounts& counts);

/// Writes to `out` the slot of each instance whose bin is `wanted`. The first of `bins` belongs to `first_slot`.
void list_slots(SimdTarget simd, std::span<const std::uint8_t> bins, std::uint8_t wanted, std::uint32_t first_slot,
                std::uint32_t* out);

/// Culls a page as a whole: returns the bin of all its instances, if its bounds show that they have the same one.
std::optional<std::uint8_t> cull_whole_page(const RenderView& view, const CullingShape& shape,
                                            const PageBounds& bounds);

}  // namespace shoal::detail
