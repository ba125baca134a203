#pragma once

#include <shoal/math/vector.hpp>

namespace shoal {

/// A half line, for raycasts and picking.
struct Ray {
    vec3 origin;
    /// A unit vector.
    vec3 direction;
};

}  // namespace shoal
