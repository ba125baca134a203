#pragma once

#include <shoal/math/vector.hpp>

#include <algorithm>

// Geometry in the ground plane. A vec2 holds a point's x and z, and "left" is as seen with x to the right and z up.
namespace shoal::detail::nav {

/// The largest coordinate of a point that navigation takes.
inline constexpr float max_coordinate = 1e6F;

inline vec2 flat(vec3 point) { return {point.x, point.z}; }
inline vec3 at_height(vec2 point, float height) { return {point.x, height, point.y}; }

/// Positive if `b` points to the left of `a`.
inline float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
inline float squared(vec2 v) { return glm::dot(v, v); }

/// The unit vector along `v`, or zero if `v` is too short to have a direction.
inline vec2 unit_or_zero(vec2 v) {
    const float length = glm::length(v);
    return length > 1e-12F ? v / length : vec2(0);
}

inline vec2 closest_on_segment(vec2 a, vec2 b, vec2 point) {
    const float span = squared(b - a);
    return span > 0 ? a + (b - a) * std::clamp(glm::dot(point - a, b - a) / span, 0.0F, 1.0F) : a;
}

/// Whether a number is from `low` to `high`, and so is no NaN.
inline bool is_within(float value, float low, float high) { return value >= low && value <= high; }
/// Whether no coordinate is a NaN or further than `limit` from zero.
inline bool is_within(vec3 v, float limit = max_coordinate) {
    return std::abs(v.x) <= limit && std::abs(v.y) <= limit && std::abs(v.z) <= limit;
}

}  // namespace shoal::detail::nav
