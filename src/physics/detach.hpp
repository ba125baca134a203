#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal::detail {

/// Makes a root of each body and character that has a parent and a DetachFromParent.
void detach_from_parents(World& world);

}  // namespace shoal::detail
