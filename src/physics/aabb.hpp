#pragma once

#include <shoal/math/vector.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {

/// No position, speed or size may be beyond this, so that products of a few of them stay finite.
inline constexpr float physics_limit = 1e9F;
/// Stands for infinity in bounds and distances, where a real one would make NaNs.
inline constexpr float endless = 1e18F;

inline float largest(vec3 v) { return std::max(std::max(v.x, v.y), v.z); }
inline float smallest(vec3 v) { return std::min(std::min(v.x, v.y), v.z); }
inline float length_squared(vec3 v) { return glm::dot(v, v); }

/// Some unit vector at right angles to the unit vector `v`.
inline vec3 perpendicular_to(vec3 v) {
    return glm::normalize(v.z * v.z > 0.5F ? vec3(0, -v.z, v.y) : vec3(-v.y, v.x, 0));
}

/// Whether a value is within `physics_limit` of zero. False for a NaN.
inline bool within_limit(float value) { return std::abs(value) <= physics_limit; }
inline bool within_limit(vec3 v) { return within_limit(v.x) && within_limit(v.y) && within_limit(v.z); }

/// A box along the axes. The default one is empty.
struct Aabb {
    vec3 low{endless};
    vec3 high{-endless};

    static Aabb around(vec3 centre, vec3 half) { return {centre - half, centre + half}; }

    vec3 centre() const { return (low + high) * 0.5F; }
    vec3 size() const { return high - low; }
    Aabb padded(float margin) const { return {low - margin, high + margin}; }
    Aabb joined(const Aabb& other) const { return {glm::min(low, other.low), glm::max(high, other.high)}; }
    /// All that it covers while it moves.
    Aabb swept(vec3 travel) const { return joined({low + travel, high + travel}); }

    friend bool operator==(const Aabb&, const Aabb&) = default;

    bool overlaps(const Aabb& other) const {
        return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z && other.low.x <= high.x &&
               other.low.y <= high.y && other.low.z <= high.z;
    }
};

}  // namespace shoal::detail
