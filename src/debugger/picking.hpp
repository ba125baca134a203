#pragma once

#include <shoal/debugger/extensions.hpp>

namespace shoal::detail {

/// Mouse picking: the entity with a LocalToWorld that shows nearest to a point of the viewport, within a fingertip. Of
/// those that are about as near, it takes the foremost. A default handle if there is none.
Entity pick_entity(const World& world, const DebuggerViewport& viewport, vec2 point);

}  // namespace shoal::detail
