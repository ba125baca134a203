#pragma once

#include <shoal/math/vector.hpp>

namespace shoal {

/// A half line.
struct Ray {
    vec3 origin;
    /// Of length 1.
    vec3 direction;
};

}  // namespace shoal
