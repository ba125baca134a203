#pragma once

#include <cmath>
#include <cstdint>

namespace shoal::detail {

/// The 16-bit fixed-point format in which the broad phase of steering compares positions and headings.
///
/// A coordinate is rounded to whole *steps*, and wraps round every 2^16 of them, which is at least 16 radii. Wrapping
/// leaves the offset to a true neighbour as it is, and at worst makes a distant boid seem near. A product is divided by
/// 2^16 and rounded down. The limits allow for all rounding, so a test in this format never loses a neighbour.
struct FixedPoint {
    /// The length of a heading.
    static constexpr float heading_steps = 32000;
    /// The offset from a point ahead of a boid, times the boid's heading, is under this. An offset is at most one step
    /// out along each axis and a heading half a step, which comes to sqrt(3) * (32000 + 4098 / 2) / 2^16, or 0.9.
    static constexpr std::int16_t behind_limit = 1;

    /// The format for neighbours within `radius`, which takes from 2,048 to 4,096 steps.
    explicit FixedPoint(float radius) : steps_per_unit(std::ldexp(1.0F, std::ilogb(4096 / radius))) {
        const float steps = radius * steps_per_unit + 2;
        squared_limit = static_cast<std::int16_t>(steps * steps / 65536 + 1);
    }

    /// A power of two, so that scaling does not round.
    float steps_per_unit;
    /// The square of the offset to a neighbour is under this.
    std::int16_t squared_limit;
};

}  // namespace shoal::detail
