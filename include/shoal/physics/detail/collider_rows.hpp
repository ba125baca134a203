#pragma once

#include <shoal/ecs/detail/parameters.hpp>
#include <shoal/physics/collider.hpp>
#include <shoal/transform/components.hpp>

namespace shoal::detail {

/// One chunk of colliders. What its entities lack is null.
struct ColliderRows {
    Chunk chunk;
    const Collider* collider;
    const CollisionMesh* mesh;
    const Position* positions;
    const Rotation* rotations;
    const Scale* scales;
    const Velocity* velocities;
    const SortKey* keys;
    const Parent* parents;
};

template <class... Filter>
auto collider_query(const World& world) {
    return world.query<Filter..., const Collider, Optional<const CollisionMesh>, Optional<const Position>,
                       Optional<const Rotation>, Optional<const Scale>, Optional<const Velocity>,
                       Optional<const SortKey>, Optional<const Parent>>();
}

/// Goes through the chunks of such a query, without its type.
using ColliderLister = Function<void(FunctionRef<void(const ColliderRows&)> visit)>;

template <class... Terms>
ColliderLister lister_of(const Query<Terms...>& query) {
    return [query](FunctionRef<void(const ColliderRows&)> visit) {
        query.each_chunk([&](Chunk chunk, const Collider& collider, const CollisionMesh* mesh, auto... arrays) {
            visit({chunk, &collider, mesh, arrays.data()...});
        });
    };
}

/// All that is read to place a collider.
void declare_collider_reads(Binding binding);

}  // namespace shoal::detail
