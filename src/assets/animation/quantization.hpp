#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/math/rotation.hpp>

// The quantisation of baked positions and normals, which follows OpenGL's normalised integers.
namespace shoal::detail {

inline constexpr std::size_t bytes_per_texel = sizeof(glm::u16vec4) + sizeof(glm::i8vec4);

inline glm::u16vec4 pack_position(vec3 position, const Bounds& bounds) {
    const vec3 share = (position - bounds.low) / glm::max(bounds.high - bounds.low, FLT_MIN);
    return {glm::round(glm::clamp(share, 0.0F, 1.0F) * 65535.0F), 0};
}

inline vec3 unpack_position(glm::u16vec4 texel, const Bounds& bounds) {
    return glm::mix(bounds.low, bounds.high, vec3(texel) / 65535.0F);
}

/// The furthest that `pack_position` moves a position within these bounds.
inline float packing_error(const Bounds& bounds) { return glm::distance(bounds.low, bounds.high) / (2 * 65535.0F); }

inline glm::i8vec4 pack_normal(vec3 normal) { return {glm::round(normal * 127.0F), 0}; }
inline vec3 unpack_normal(glm::i8vec4 texel) { return vec3(texel) / 127.0F; }

}  // namespace shoal::detail
