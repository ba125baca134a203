#pragma once

#include <shoal/transform/components.hpp>

#include "whales/state.hpp"

namespace whales {

/// A fish that is further than this from the middle of its school is a stray.
inline constexpr float body_radius = 9;

/// Accumulates a school's size, middle, drift and spread from a sample of its fish. It is empty between ticks.
class Tally {
public:
    static constexpr bool shoal_partial = true;

    /// Adds one chunk of fish. `center` is where the school's middle last was.
    void add(vec3 center, std::span<const shoal::Position> places, std::span<const shoal::Velocity> speeds);

    /// Sets the school's size, middle and drift.
    void report(Swarm& swarm) const;

    /// The standard deviation of the school's core in its thinnest direction, vertical or horizontal.
    float thickness() const;

private:
    std::uint32_t size_ = 0;
    vec3 offsets_{0};
    vec3 velocities_{0};
    float weights_ = 0;
    /// The sums of the core's second moments: xx, yy, zz and xz.
    shoal::vec4 moments_{0};
    float core_ = 0;
};
SHOAL_REFLECT(Tally);

}  // namespace whales
