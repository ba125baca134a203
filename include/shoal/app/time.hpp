#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>

#include <cstdint>

namespace shoal {

/// Singleton: simulated time, the only time that a simulation system may read.
struct Time {
    /// Ticks completed so far, so 0 during the first.
    std::uint64_t tick = 0;
    /// The fixed timestep (delta time): the seconds in a tick.
    float dt = 1.0F / 60;

    /// Seconds simulated so far.
    double elapsed() const { return static_cast<double>(tick) * static_cast<double>(dt); }

    /// The `dt` that goes with `tick_rate` ticks a second.
    static float dt_at(float tick_rate) { return static_cast<float>(1 / double{tick_rate}); }

    Status shoal_validate() const;
};
SHOAL_REFLECT(Time, tick, dt);

/// Singleton: the number that all of a run's random numbers should follow from. A scene sets it, and a replay keeps it.
struct Seed {
    std::uint64_t value = 0;
};
SHOAL_REFLECT(Seed, value);

/// Singleton: real time, for presentation. It differs from run to run, so it is no part of the state hash.
struct Frame {
    static constexpr bool shoal_transient = true;

    /// Frames completed so far.
    std::uint64_t index = 0;
    /// Seconds since the previous frame.
    double dt = 0;
    /// Ticks that this frame runs.
    int ticks = 0;
    /// How far real time has got towards the next tick, from 0 to 1: the interpolation alpha.
    float overshoot = 0;
    /// How far behind the last tick the picture should be for smooth motion, in ticks. It is 0 during a pause, and
    /// outside `App::frame`.
    float lag = 0;
    /// Whether `App::frame` is running. If not, the other members are left over from the last frame.
    bool under_way = false;
    /// Seconds that this frame has spent waiting for the display. Whatever presents the picture adds to it.
    double waited = 0;
};

}  // namespace shoal
