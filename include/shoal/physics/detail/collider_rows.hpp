#pragma once

#include <shoal/ecs/detail/parameters.hpp>
#include <shoal/physics/collider.hpp>
#include <shoal/transform/components.hpp>

namespace shoal::detail {

/// The component arrays of one chunk of colliders. A component that the chunk lacks is null.
struct ColliderRows {
    Chunk chunk;
    const Collider* collider;
    const Position* positions;
    const Rotation* rotations;
    const Scale* scales;
    const Velocity* velocities;
    const SortKey* keys;
    const Parent* parents;
};

/// The query for colliders and the components that place them, narrowed by `Filter`.
template <class... Filter>
auto collider_query(const World& world) {
    return world
        .query<Filter..., const Collider, Optional<const Position>, Optional<const Rotation>, Optional<const Scale>,
               Optional<const Velocity>, Optional<const SortKey>, Optional<const Parent>>();
}

/// A type-erased `collider_query`: calls `visit` for each of its chunks.
using ColliderLister = Function<void(FunctionRef<void(const ColliderRows&)> visit)>;

template <class... Terms>
ColliderLister lister_of(const Query<Terms...>& query) {
    return [query](FunctionRef<void(const ColliderRows&)> visit) {
        query.each_chunk([&](Chunk chunk, const Collider& collider, auto... arrays) {
            visit({chunk, &collider, arrays.data()...});
        });
    };
}

/// Tells the schedule that a system reads colliders, and all components and singletons that place them.
void declare_collider_reads(ParameterContext binding);

}  // namespace shoal::detail
