#pragma once

#include <shoal/core/reflect.hpp>

namespace shoal {

/// Tag: lets a Body or a CharacterController start as a child, so that it is placed with its parent. The next physics
/// step makes it a root, where it then is in the world, and lists it in that parent's `Linked`, so that it is still
/// disabled and destroyed with it. The bodies of a level have this tag.
struct DetachFromParent {};
SHOAL_REFLECT(DetachFromParent);

}  // namespace shoal
