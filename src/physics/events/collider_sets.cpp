#include <shoal/physics/detail/sets.hpp>

#include "physics/broad_phase/bvh_kernels.hpp"
#include "physics/events/collider_chunks.hpp"

namespace shoal::detail {
namespace {

/// The radius of a collider's bounding sphere about its origin, at scale 1.
float outer_radius(const ColliderChunks::Entry& entry) {
    const Collider& collider = *entry.collider;
    switch (collider.shape) {
        case Shape::sphere: return collider.radius;
        case Shape::capsule: return collider.height / 2;
        case Shape::box: return glm::length(collider.size) / 2;
        case Shape::cylinder: return glm::length(vec2(collider.radius, collider.height / 2));
        case Shape::mesh:
        case Shape::hull:
        case Shape::height_field:
            return glm::length(glm::max(abs_of(entry.prepared->bounds().low), entry.prepared->bounds().high));
        default: return large_float;
    }
}

/// Singleton: the ids of the pairs of sets that have an `add_collisions` system. A second system for a pair is refused,
/// since the two would share one TouchList.
struct WatchedSets {
    static constexpr bool shoal_transient = true;

    std::vector<std::uint64_t> ids;
};

template <class T>
const vec3* values_of(const T* components) {
    return components ? &components->value : nullptr;
}

}  // namespace

/// Finds the touches between two sets of colliders. Only the smaller set gets proxies up front. The larger is read in
/// its chunks, and a collider of it gets a proxy only when its bounds overlap one of the smaller.
class ColliderSets::TouchFinder {
public:
    TouchFinder(World& world, std::uint64_t id, bool same, ColliderLister first, ColliderLister second)
        : world_(world), id_(id), same_(same), first_(world, std::move(first)), second_(world, std::move(second)) {}

    void report(EventWriter<Collision>& events) {
        const StepContext context(world_);
        first_.update(context);
        second_.update(context);
        const ColliderChunks& many = first_is_few() ? second_ : first_;
        index_smaller_set(first_is_few() ? first_ : second_, context);

        const std::span<Touch> now = touches_.gather([&] {
            if (few_.size() == 0) return;
            const std::size_t batch = 65'536 / std::min<std::size_t>(few_.size() + 2, 128);
            many.in_parallel(context.jobs, batch, [&](const auto& entry) { search(many, entry, context); });
        });
        world_.singleton<Touching>().report(id_, same_, now, events);
    }

private:
    bool first_is_few() const { return first_.row_count() <= second_.row_count(); }

    /// Makes the proxies and bounds of the smaller set, and a BVH of them if brute force would be slower.
    void index_smaller_set(const ColliderChunks& chunks, const StepContext& context) {
        resize_uninitialized(boxes_, chunks.row_count());
        resize_uninitialized(few_, chunks.row_count());
        chunks.in_parallel(context.jobs, 512, [&](const ColliderChunks::Entry& entry) {
            for (std::size_t row = 0; row < entry.chunk.size(); ++row) {
                const std::optional<ColliderChunks::Placed> placed = chunks.place(entry, row, context);
                if (placed) few_[entry.chunk.first + row] = *placed;
                boxes_[entry.chunk.first + row] =
                    placed ? BvhEntry{placed->swept().bounds()} : BvhEntry{empty_bounds, 0};
            }
        });
        std::size_t count = 0;
        for (std::size_t row = 0; row < few_.size(); ++row) {
            if (boxes_[row].layers == 0) continue;
            few_[count] = few_[row];
            boxes_[count++] = boxes_[row];
        }
        boxes_.shorten(boxes_.size() - count);
        few_.shorten(few_.size() - count);
        uses_tree_ = few_.size() > brute_force_limit(context.simd);
        if (uses_tree_) tree_.build(boxes_.all(), context.jobs, context.simd);
    }

    /// Tests one chunk of the larger set against all of the smaller.
    void search(const ColliderChunks& many, const ColliderChunks::Entry& entry, const StepContext& context) {
        if (!entry.valid) return;
        std::optional<ParallelCollector<Touch>::LocalBuffer> buffer;
        const auto test = [&](std::size_t row, std::uint32_t id) {
            const std::optional<ColliderChunks::Placed> other = many.place(entry, row, context);
            if (!other) return;
            const SweptProxy a = (first_is_few() ? few_[id] : *other).swept();
            const SweptProxy b = (first_is_few() ? *other : few_[id]).swept();
            if (same_ ? a.proxy->key >= b.proxy->key : a.proxy->key == b.proxy->key) return;
            if (const std::optional<Touch> touch = touch_between(a, b)) {
                if (!buffer) buffer.emplace(touches_);
                buffer->add(*touch);
            }
        };
        const BoundingSpheres spheres{entry.chunk.size(),
                                      outer_radius(entry) * 1.0001F,
                                      values_of(entry.positions),
                                      values_of(entry.scales),
                                      entry.collider->swept ? values_of(entry.velocities) : nullptr,
                                      context.dt,
                                      context.planar};
        const bool in_place = entry.positions && !entry.parents;
        if (in_place && !uses_tree_) {
            brute_force_pairs(context.simd, spheres, boxes_.all(), test);
            return;
        }
        for (std::size_t row = 0; row < spheres.count; ++row) {
            const auto test_row = [&](std::uint32_t id) { test(row, id); };
            if (in_place) {
                each_in(spheres.bounds(row), test_row);
            } else if (const std::optional<ColliderChunks::Placed> placed = many.place(entry, row, context)) {
                each_in(placed->swept().bounds(), test_row);
            }
        }
    }

    /// Visits the proxies of the smaller set whose bounds overlap `box`.
    void each_in(const Bounds& box, FunctionRef<void(std::uint32_t)> visit) const {
        if (uses_tree_) {
            if (box.overlaps(box)) tree_.each_overlap({box}, visit);  // A box with a NaN would match every node.
            return;
        }
        for (std::uint32_t id = 0; id < boxes_.size(); ++id) {
            if (boxes_[id].box.overlaps(box)) visit(id);
        }
    }

    World& world_;
    std::uint64_t id_;
    /// Whether the two sets are one.
    bool same_;
    ColliderChunks first_;
    ColliderChunks second_;
    UninitializedVector<ColliderChunks::Placed> few_;
    UninitializedVector<BvhEntry> boxes_;
    bool uses_tree_ = false;
    Bvh tree_;
    ParallelCollector<Touch> touches_;
};

ColliderSets::ColliderSets(ParameterContext binding, std::uint64_t id, bool same, ColliderLister first,
                           ColliderLister second)
    : finder_(std::make_unique<TouchFinder>(binding.world, id, same, std::move(first), std::move(second))) {
    if (!binding.world.has_singleton<WatchedSets>()) binding.world.set_singleton(WatchedSets());
    std::vector<std::uint64_t>& watched = binding.world.singleton<WatchedSets>().ids;
    SHOAL_REQUIRE(
        std::ranges::count(watched, id) == 0,
        "add_collisions has been called for these two types already; any number of systems may read its events");
    watched.push_back(id);
    if (!binding.world.has_singleton<Touching>()) binding.world.set_singleton(Touching());
    binding.needs.require(singleton_use<Touching>());
    declare_collider_reads(binding);
}

ColliderSets::~ColliderSets() = default;

void ColliderSets::report_collisions(EventWriter<Collision>& events) { finder_->report(events); }

}  // namespace shoal::detail
