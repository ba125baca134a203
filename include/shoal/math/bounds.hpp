#pragma once

#include <shoal/math/vector.hpp>

#include <limits>

namespace shoal {

/// An axis-aligned bounding box (AABB). It starts empty.
struct Bounds {
    vec3 low{std::numeric_limits<float>::infinity()};
    vec3 high{-std::numeric_limits<float>::infinity()};

    void include(vec3 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }

    /// Its longest side, or zero if it is empty.
    float size() const { return glm::max(glm::max(high.x - low.x, high.y - low.y), glm::max(high.z - low.z, 0.0F)); }
};

}  // namespace shoal
