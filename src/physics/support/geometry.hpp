#pragma once

#include <shoal/math/bounds.hpp>
#include <shoal/math/vector.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace shoal::detail {

/// No position, speed or size may be beyond this limit, so that products of a few of them stay finite.
inline constexpr float physics_limit = 1e9F;
/// Stands for infinity in bounds and distances, where a real one would make NaNs.
inline constexpr float large_float = 1e18F;
/// The empty box of physics. A default Bounds is infinite, so its center would be a NaN.
inline constexpr Bounds empty_bounds{vec3(large_float), vec3(-large_float)};
/// The speculative margin: surfaces this near get a contact even if they do not approach each other.
inline constexpr float contact_margin = 0.02F;

inline float max_component(vec3 v) { return std::max(std::max(v.x, v.y), v.z); }
inline float min_component(vec3 v) { return std::min(std::min(v.x, v.y), v.z); }
/// Unlike `glm::abs` it has no branch, which would often be mispredicted.
inline vec3 abs_of(vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }
inline float length_squared(vec3 v) { return glm::dot(v, v); }

/// Some unit vector at right angles to the unit vector `v`.
inline vec3 perpendicular_to(vec3 v) {
    return glm::normalize(v.z * v.z > 0.5F ? vec3(0, -v.z, v.y) : vec3(-v.y, v.x, 0));
}

/// Whether two values that consist of 32-bit words have the same bits. Unlike `==`, it tells 0 from -0.
template <class T>
bool same_bits(const T& a, const T& b) {
    using Words = std::array<std::uint32_t, sizeof(T) / 4>;
    return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

/// Whether a value is within `physics_limit` of zero. False for a NaN.
inline bool within_limit(float value) { return std::abs(value) <= physics_limit; }
inline bool within_limit(vec3 v) { return within_limit(v.x) && within_limit(v.y) && within_limit(v.z); }

}  // namespace shoal::detail
