#include <shoal/physics/space.hpp>

#include <shoal/core/float_mode.hpp>
#include <shoal/math/rotation.hpp>

#include "physics/broad_phase/collider_index.hpp"
#include "physics/queries/shape_queries.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace {

constexpr std::size_t search_batch = 256;

bool passes_filter(const SearchFilter& filter, const detail::Proxy& proxy) {
    return proxy.entity != filter.except && proxy.owner != filter.except && (filter.triggers || !proxy.trigger);
}

vec3 start_of(vec3 point) { return point; }
vec3 start_of(const Ray& ray) { return ray.origin; }

/// Runs a batch of searches on all threads. Searches that start near each other read the same BVH nodes, so a large
/// batch is taken in the Hilbert order of its starts.
template <class T, class F>
void search_each(JobSystem& jobs, SimdTarget simd, std::span<const T> searches, std::span<Hit> hits, const F& search) {
    constexpr std::size_t worth_sorting = 8192;
    SHOAL_REQUIRE(searches.size() == hits.size(), "there are ", searches.size(), " searches, but room for ",
                  hits.size(), " hits");
    detail::HilbertOrder order;
    if (searches.size() >= worth_sorting) {
        detail::UninitializedVector<detail::BvhEntry> starts;
        std::ranges::transform(searches, starts.extend(searches.size()), [](const T& one) {
            const vec3 start = detail::within_limit(start_of(one)) ? start_of(one) : vec3(0);
            return detail::BvhEntry{{start, start}};
        });
        order.sort(starts.all(), jobs, simd);
    }
    const auto index_at = [&](std::size_t place) { return order.size() == 0 ? place : order[place]; };
    jobs.parallel_for(searches.size(), search_batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t place = begin; place < end; ++place) {
            const std::size_t soon = index_at(std::min(place + 2, end - 1));
            __builtin_prefetch(&searches[soon]);
            __builtin_prefetch(&hits[soon], 1);
            hits[index_at(place)] = search(searches[index_at(place)]);
        }
    });
}

}  // namespace

/// The world's colliders as they were at the last update.
struct Space::Index : detail::ColliderView {
    explicit Index(const World& whole) : world(whole) {}

    vec3 flattened(vec3 v) const { return planar ? vec3(v.x, v.y, 0) : v; }

    /// A direction of length 1, or 0 if it has none.
    vec3 unit(vec3 direction) const {
        direction = flattened(direction);
        return std::abs(detail::length_squared(direction) - 1) < 1e-6F ? direction
                                                                       : math::normalize_or(direction, vec3(0));
    }

    /// The closest hit of `probe(shape, reach)` among the proxies that `traverse(bvh, reach, test_entry)` comes to. A
    /// tie goes to the lower key.
    template <class Traverse, class Probe>
    Hit closest_hit(const SearchFilter& filter, Acceptor accepts, const Traverse& traverse, const Probe& probe) const {
        Hit best;
        std::uint64_t best_key = UINT64_MAX;
        float reach = filter.reach;
        for (const Tree& tree : used()) {
            traverse(tree.proxies->bvh(), std::max(reach, 0.0F), [&](std::uint32_t id) {
                const detail::Proxy& proxy = (*tree.proxies)[id];
                if (!tree.proxies->has(id, tree.removals) || !passes_filter(filter, proxy)) return reach;
                const std::optional<Hit> hit = probe(proxy.shape, reach);
                if (hit && (hit->distance < reach || proxy.key < best_key) && accepts(proxy.entity)) {
                    best = *hit;
                    best.entity = proxy.entity;
                    best_key = proxy.key;
                    reach = hit->distance;
                }
                return reach;
            });
        }
        return best;
    }

    /// `Space::cast_shape` of a Collider or a ConvexHull.
    template <class Convex>
    Hit cast(const Convex& shape, const Ray& ray, quat rotation, const SearchFilter& filter) const {
        const DefaultFloatMode float_mode;
        const std::optional<detail::WorldShape> probe = detail::place_convex(shape, ray.origin, rotation, planar);
        const vec3 direction = unit(ray.direction);
        if (!probe || direction == vec3(0) || !(filter.reach >= 0)) return {};
        const Bounds box = probe->bounds();
        return closest_hit(
            filter, [](Entity) { return true; },
            [&](const detail::Bvh& bvh, float reach, detail::Bvh::EntryTest test_entry) {
                bvh.each_on_ray(box.center(), direction, box.sides() * 0.5F, reach, filter.mask, test_entry);
            },
            [&](const detail::WorldShape& other, float reach) {
                return cast_convex_at(other, *probe, direction, reach);
            });
    }

    /// `Space::overlap` of a Collider or a ConvexHull.
    template <class Convex>
    void overlap(const Convex& shape, vec3 position, quat rotation, FunctionRef<void(const Hit&)> visit,
                 const SearchFilter& filter) const {
        const DefaultFloatMode float_mode;
        const std::optional<detail::WorldShape> probe = detail::place_convex(shape, position, rotation, planar);
        if (!probe) return;

        // A search of ordinary size stays off the heap.
        Buffer<const detail::Proxy*, 256> near;
        for (const Tree& tree : used()) {
            tree.proxies->bvh().each_overlap({probe->bounds(), 0, filter.mask}, [&](std::uint32_t id) {
                const detail::Proxy& proxy = (*tree.proxies)[id];
                if (tree.proxies->has(id, tree.removals) && passes_filter(filter, proxy)) near.push_back(&proxy);
            });
        }
        std::ranges::sort(near, {}, &detail::Proxy::key);
        for (const detail::Proxy* proxy : near) {
            if (std::optional<Hit> hit = overlap_or_sweep(proxy->shape, *probe)) {
                hit->entity = proxy->entity;
                visit(*hit);
            }
        }
    }

    const World& world;
};

Space::Space(const World& world) : index_(std::make_unique<Index>(world)) { update(); }
Space::Space(Space&& other) noexcept = default;
Space::~Space() = default;

void Space::update() {
    const DefaultFloatMode float_mode;
    index_->tree_count = 0;
    index_->trees = {};  // The index can then use the memory of the last view again.
    static_cast<detail::ColliderView&>(*index_) = index_->world.cache<detail::ColliderIndex>().view();
}

Hit Space::cast_ray(const Ray& ray, const SearchFilter& filter) const { return cast_sphere(ray, 0, filter); }

Hit Space::cast_sphere(const Ray& ray, float radius, const SearchFilter& filter) const {
    return cast_sphere(ray, radius, filter, [](Entity) { return true; });
}

Hit Space::cast_sphere(const Ray& ray, float radius, const SearchFilter& filter, Acceptor accepts) const {
    const DefaultFloatMode float_mode;
    const Index& index = *index_;
    const Ray cast{index.flattened(ray.origin), index.unit(ray.direction)};
    const bool valid = detail::within_limit(cast.origin) && radius >= 0 && radius <= detail::max_size;
    if (!valid || cast.direction == vec3(0) || !(filter.reach >= 0)) return {};
    return index.closest_hit(
        filter, accepts,
        [&](const detail::Bvh& bvh, float reach, detail::Bvh::EntryTest test_entry) {
            bvh.each_on_ray(cast.origin, cast.direction, vec3(radius), reach, filter.mask, test_entry);
        },
        [&](const detail::WorldShape& shape, float reach) { return cast_at_shape(shape, cast, radius, reach); });
}

Hit Space::cast_shape(const Collider& shape, const Ray& ray, quat rotation, const SearchFilter& filter) const {
    return index_->cast(shape, ray, rotation, filter);
}

Hit Space::cast_shape(const ConvexHull& shape, const Ray& ray, quat rotation, const SearchFilter& filter) const {
    return index_->cast(shape, ray, rotation, filter);
}

Hit Space::nearest(vec3 point, const SearchFilter& filter) const {
    return nearest(point, filter, [](Entity) { return true; });
}

Hit Space::nearest(vec3 point, const SearchFilter& filter, Acceptor accepts) const {
    const DefaultFloatMode float_mode;
    const Index& index = *index_;
    point = index.flattened(point);
    if (!detail::within_limit(point) || !(filter.reach >= 0)) return {};
    return index.closest_hit(
        filter, accepts,
        [&](const detail::Bvh& bvh, float reach, detail::Bvh::EntryTest test_entry) {
            bvh.each_near(point, reach, filter.mask, test_entry);
        },
        [&](const detail::WorldShape& shape, float reach) { return closest_point_on(shape, point, reach); });
}

void Space::overlap(const Collider& shape, vec3 position, quat rotation, FunctionRef<void(const Hit&)> visit,
                    const SearchFilter& filter) const {
    index_->overlap(shape, position, rotation, visit, filter);
}

void Space::overlap(const ConvexHull& shape, vec3 position, quat rotation, FunctionRef<void(const Hit&)> visit,
                    const SearchFilter& filter) const {
    index_->overlap(shape, position, rotation, visit, filter);
}

void Space::cast_rays(std::span<const Ray> rays, std::span<Hit> hits, const SearchFilter& filter) const {
    cast_spheres(rays, 0, hits, filter);
}

void Space::cast_spheres(std::span<const Ray> rays, float radius, std::span<Hit> hits,
                         const SearchFilter& filter) const {
    search_each(index_->world.jobs(), index_->simd, rays, hits,
                [&](const Ray& ray) { return cast_sphere(ray, radius, filter); });
}

void Space::nearest(std::span<const vec3> points, std::span<Hit> hits, const SearchFilter& filter) const {
    search_each(index_->world.jobs(), index_->simd, points, hits, [&](vec3 point) { return nearest(point, filter); });
}

void Space::overlap(const Collider& shape, std::span<const vec3> positions, quat rotation,
                    FunctionRef<void(std::size_t, const Hit&)> visit, const SearchFilter& filter) const {
    const DefaultFloatMode float_mode;
    std::vector<std::vector<std::pair<std::size_t, Hit>>> batches(positions.size() / search_batch + 1);
    index_->world.jobs().parallel_for(positions.size(), search_batch, [&](std::size_t begin, std::size_t end) {
        auto& found = batches[begin / search_batch];
        for (std::size_t i = begin; i < end; ++i) {
            overlap(shape, positions[i], rotation, [&](const Hit& hit) { found.emplace_back(i, hit); }, filter);
        }
    });
    for (const auto& found : batches) {
        for (const auto& [index, hit] : found) visit(index, hit);
    }
}

}  // namespace shoal
