#pragma once

#include <shoal/app/settings.hpp>

namespace shoal {

/// Follows an App from outside its systems, as a recorder or a debugger does. Each call has the world to itself.
/// `App::observe` makes one.
class AppObserver {
public:
    AppObserver() = default;
    AppObserver(const AppObserver&) = delete;
    AppObserver& operator=(const AppObserver&) = delete;
    virtual ~AppObserver() = default;

    // These five come in this order in each tick. Only the last may change the world or the settings.

    virtual void before_tick() {}
    /// Returns true if it has set the input singletons itself, so that their sources are not asked.
    virtual bool supply_input() { return false; }
    virtual void after_input() {}
    /// With the real time that the tick's systems took.
    virtual void after_tick(double /*seconds*/) {}
    virtual void between_ticks() {}

    /// Once a frame, after its ticks. It too may change the world.
    virtual void before_presentation() {}

    virtual void after_setting(const Settings::Entry& /*changed*/) {}
    /// Something other than a tick or a setting has changed the simulation's state.
    virtual void after_edit() {}
    /// A Rewinder has taken the world to another tick of the course that it is on.
    virtual void after_rewind() { after_edit(); }
    /// A plugin's state outside the world has changed between ticks.
    virtual void after_external_edit() { after_edit(); }
};

}  // namespace shoal
