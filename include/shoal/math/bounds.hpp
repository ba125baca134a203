#pragma once

#include <shoal/math/vector.hpp>

#include <limits>

namespace shoal {

/// An axis-aligned bounding box (AABB). It starts empty, with `low` at infinity and `high` at minus infinity.
struct Bounds {
    vec3 low{std::numeric_limits<float>::infinity()};
    vec3 high{-std::numeric_limits<float>::infinity()};

    /// The box that reaches `half` from `center` along each axis.
    static Bounds around(vec3 center, vec3 half) { return {center - half, center + half}; }

    /// Grows the box to hold a point.
    void include(vec3 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }

    /// The length of the longest side, or zero if the box is empty.
    float size() const { return glm::max(glm::max(high.x - low.x, high.y - low.y), glm::max(high.z - low.z, 0.0F)); }
    /// The length along each axis. Negative if the box is empty.
    vec3 sides() const { return high - low; }
    /// The middle of the box. NaN for a default one.
    vec3 center() const { return (low + high) * 0.5F; }

    /// The box grown by `margin` on every side.
    Bounds padded(float margin) const { return {low - margin, high + margin}; }
    /// The smallest box that holds both boxes (their union).
    Bounds merged(const Bounds& other) const { return {glm::min(low, other.low), glm::max(high, other.high)}; }
    /// The box around all that this one covers while it moves by `travel`.
    Bounds swept(vec3 travel) const { return merged({low + travel, high + travel}); }

    /// Whether two boxes intersect or touch. False if either has a NaN.
    bool overlaps(const Bounds& other) const {
        // z comes first, since it most often parts the boxes around runs of a NeighborGrid.
        return low.z <= other.high.z && other.low.z <= high.z && low.y <= other.high.y && other.low.y <= high.y &&
               low.x <= other.high.x && other.low.x <= high.x;
    }

    friend bool operator==(const Bounds&, const Bounds&) = default;
};

}  // namespace shoal
