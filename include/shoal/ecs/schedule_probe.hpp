#pragma once

#include <string_view>

namespace shoal {

/// Looks at the world between the systems of a Schedule, as the sync test does. While `Schedule::set_probe` has one,
/// systems run one by one on the calling thread, with the same result. A probe must change no state.
class ScheduleProbe {
public:
    ScheduleProbe() = default;
    ScheduleProbe(const ScheduleProbe&) = delete;
    ScheduleProbe& operator=(const ScheduleProbe&) = delete;
    virtual ~ScheduleProbe() = default;

    // The next three calls have the world to themselves.

    /// Called by `Schedule::run`, once new systems have been created.
    virtual void before_group(std::string_view /*group*/) {}
    /// Called after each system that is switched on, once its events have been delivered.
    virtual void after_system(std::string_view /*system*/) {}
    /// Called at a sync point, each time that the commands of one system have been applied.
    virtual void after_commands(std::string_view /*system*/) {}

    /// Called when `Schedule::set_enabled` has changed a system or a group of the simulation.
    virtual void after_switch(std::string_view /*name*/, bool /*enabled*/) {}
};

}  // namespace shoal
