#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/transform/debug_draw.hpp>

namespace shoal::detail {

/// Debug drawing: marks the anchors, axes and limits of the first `most` joints that hold.
void mark_joints(const World& world, const DebugDraw& lines, std::size_t most);
/// Debug drawing: outlines the wheels of the first `most` vehicles, each with its suspension.
void mark_wheels(const World& world, const DebugDraw& lines, std::size_t most);

}  // namespace shoal::detail
