#pragma once

#include <shoal/hexworld/probes.hpp>

namespace shoal::detail::hex {

/// Rays from one point, and where each ends.
struct RayFan {
    vec3 origin;
    std::span<const vec3> directions;
    float reach;
    KindSet stops;
    /// Receives the distance of each direction's hit, or `reach` if it has none.
    std::span<float> depths;
    /// Receives the kind that each direction hits, or air.
    std::span<std::uint8_t> kinds;
};

/// Casts a fan in SIMD packets of neighbouring rays, with the very results that `cast_ray` gives for each. It needs the
/// default floating-point mode.
void cast_fan(const HexWorld& world, const RayFan& fan, SimdTarget simd = {});

}  // namespace shoal::detail::hex
