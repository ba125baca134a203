#pragma once

#include <shoal/debugger/extensions.hpp>

namespace shoal::detail {

/// Mouse picking: the entity whose LocalToWorld origin projects nearest to `point` in the viewport, within
/// `pick_reach`. Depth decides between those within `pick_precision`. A default handle if there is none.
Entity pick_entity(const World& world, const DebuggerViewport& viewport, vec2 point);

}  // namespace shoal::detail
