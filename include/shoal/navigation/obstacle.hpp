#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

namespace shoal {

/// A box that closes the polygons of the navigation mesh on which an agent would touch it: a door, or a crate. The
/// entity's Position, Rotation and Scale place it, with those of its ancestors. It may move in any tick.
struct NavObstacle {
    /// The sides of the box.
    vec3 size{1};
    /// With false it is out of the way, as an open door is.
    bool enabled = true;

    Status shoal_validate() const;
};
SHOAL_REFLECT(NavObstacle, size, enabled);

}  // namespace shoal
