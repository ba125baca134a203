#include <shoal/physics/space.hpp>

#include <shoal/core/float_mode.hpp>
#include <shoal/math/rotation.hpp>

#include "physics/queries/shape_queries.hpp"
#include "physics/shapes/collider_proxies.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace {

constexpr std::size_t search_batch = 256;

bool passes_filter(const SearchFilter& filter, const detail::Proxy& proxy) {
    return proxy.entity != filter.except && (filter.triggers || !proxy.collider->trigger);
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

/// The proxies of all colliders, and their BVH.
struct Space::Index {
    explicit Index(const World& whole)
        : world(whole), chunks(whole, detail::lister_of(detail::collider_query<>(whole))) {}

    vec3 flattened(vec3 v) const { return planar ? vec3(v.x, v.y, 0) : v; }

    /// The closest hit of `probe(shape, reach)` among the proxies that `traverse(test_entry)` comes to. A tie goes to
    /// the lower key.
    template <class Traverse, class Probe>
    Hit closest_hit(const SearchFilter& filter, const Traverse& traverse, const Probe& probe) const {
        Hit best;
        std::uint32_t best_id = UINT32_MAX;
        float reach = filter.reach;
        traverse([&](std::uint32_t id) {
            const detail::Proxy& proxy = proxies[id];
            const std::optional<Hit> hit = passes_filter(filter, proxy) ? probe(proxy.shape, reach) : std::nullopt;
            if (hit && (hit->distance < reach || id < best_id)) {
                best = *hit;
                best.entity = proxy.entity;
                best_id = id;
                reach = hit->distance;
            }
            return reach;
        });
        return best;
    }

    const World& world;
    SimdTarget simd;
    bool planar = false;
    detail::ColliderChunks chunks;
    detail::ProxyList proxies;
    detail::UninitializedVector<detail::BvhEntry> boxes;
    detail::Bvh tree;
};

Space::Space(const World& world) : index_(std::make_unique<Index>(world)) { update(); }
Space::Space(Space&& other) noexcept = default;
Space::~Space() = default;

void Space::update() {
    const DefaultFloatMode float_mode;
    Index& index = *index_;
    const detail::StepContext context(index.world);
    index.simd = context.simd;
    index.planar = context.planar;
    index.chunks.update(context, true);
    resize_uninitialized(index.boxes, index.chunks.row_count());
    index.proxies.update(index.chunks, context, [&](std::size_t id, const detail::Proxy& proxy) {
        index.boxes[id] = {proxy.bounds(), proxy.collider ? proxy.collider->layers : 0};
    });
    index.tree.build(index.boxes.all(), context.jobs, context.simd);
}

Hit Space::cast_ray(const Ray& ray, const SearchFilter& filter) const { return cast_sphere(ray, 0, filter); }

Hit Space::cast_sphere(const Ray& ray, float radius, const SearchFilter& filter) const {
    const DefaultFloatMode float_mode;
    const Index& index = *index_;
    Ray cast{index.flattened(ray.origin), index.flattened(ray.direction)};
    if (!(std::abs(detail::length_squared(cast.direction) - 1) < 1e-6F)) {
        cast.direction = math::normalize_or(cast.direction, vec3(0));
    }
    const bool valid = detail::within_limit(cast.origin) && radius >= 0 && radius <= detail::max_size;
    if (!valid || cast.direction == vec3(0) || !(filter.reach >= 0)) return {};
    return index.closest_hit(
        filter,
        [&](detail::Bvh::EntryTest test_entry) {
            index.tree.each_on_ray(cast.origin, cast.direction, vec3(radius), filter.reach, filter.mask, test_entry);
        },
        [&](const detail::WorldShape& shape, float reach) { return cast_at_shape(shape, cast, radius, reach); });
}

Hit Space::nearest(vec3 point, const SearchFilter& filter) const {
    const DefaultFloatMode float_mode;
    const Index& index = *index_;
    point = index.flattened(point);
    if (!detail::within_limit(point) || !(filter.reach >= 0)) return {};
    return index.closest_hit(
        filter,
        [&](detail::Bvh::EntryTest test_entry) { index.tree.each_near(point, filter.reach, filter.mask, test_entry); },
        [&](const detail::WorldShape& shape, float reach) { return closest_point_on(shape, point, reach); });
}

void Space::overlap(const Collider& shape, vec3 position, quat rotation, FunctionRef<void(const Hit&)> visit,
                    const SearchFilter& filter) const {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(shape.shape < Shape::plane, "overlap takes a sphere, a capsule or a box");
    const Index& index = *index_;
    if (!detail::check_sizes(shape) || !is_valid(detail::EntityPose{position, rotation})) return;
    const detail::WorldShape probe =
        detail::WorldShape::of(shape, {position, detail::normalized_rotation(rotation)}, nullptr, index.planar);

    // A search of ordinary size stays off the heap.
    std::array<std::uint32_t, 256> some;
    std::vector<std::uint32_t> all;
    std::size_t count = 0;
    index.tree.each_overlap(probe.bounds(), filter.mask, [&](std::uint32_t id) {
        if (count == some.size()) all.assign(some.begin(), some.end());
        if (count < some.size()) {
            some[count] = id;
        } else {
            all.push_back(id);
        }
        ++count;
    });
    const std::span<std::uint32_t> ids(all.empty() ? some.data() : all.data(), count);
    std::ranges::sort(ids);
    for (const std::uint32_t id : ids) {
        const detail::Proxy& proxy = index.proxies[id];
        if (std::optional<Hit> hit =
                passes_filter(filter, proxy) ? overlap_or_sweep(proxy.shape, probe) : std::nullopt) {
            hit->entity = proxy.entity;
            visit(*hit);
        }
    }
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
