#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal::detail {

/// The queues of a block world, a map of its chunks, and the time of each stage. The world must have a HexWorld.
void draw_blocks(const World& world);

}  // namespace shoal::detail
