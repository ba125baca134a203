#pragma once

#include <shoal/ecs/query.hpp>
#include <shoal/hexworld/world.hpp>
#include <shoal/transform/components.hpp>

namespace shoal::detail::hex {

/// The query for every entity that is an observer of the block world.
using Observers = Query<const Position, const BlockObserver, Optional<const Parent>, Optional<const LocalToWorld>>;

/// Fills `viewpoints` with each observer and its position in world space.
inline void list_viewpoints(Observers& observers, std::vector<Viewpoint>& viewpoints) {
    viewpoints.clear();
    observers.each(
        [&](const Position& position, const BlockObserver& observer, const Parent* parent, const LocalToWorld* matrix) {
            viewpoints.push_back({parent && matrix ? matrix->value[3] : position.value, observer});
        });
}

}  // namespace shoal::detail::hex
