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

    // The next five are called in this order in each tick. Only `between_ticks` may change the world or the settings.

    virtual void before_tick() {}
    /// Returns true if the observer has set the input singletons itself, so that their sources are not asked.
    virtual bool supply_input() { return false; }
    virtual void after_input() {}
    /// Called with the real time that the tick's systems took.
    virtual void after_tick(double /*seconds*/) {}
    virtual void between_ticks() {}

    /// Called in each frame with the number of ticks that are due. Returns true if the observer has run as many as it
    /// sees fit, so that the app runs none.
    virtual bool run_ticks(int /*due*/) { return false; }
    /// These two are called round `App::roll_back`, with the world at the same tick.
    virtual void before_rollback() {}
    virtual void after_rollback() {}

    /// Called once a frame, after its ticks. The observer may change the world here.
    virtual void before_presentation() {}

    virtual void after_setting(const Settings::Entry& /*changed*/) {}
    /// Called when something other than a tick or a setting has changed the simulation's state.
    virtual void after_edit() {}
    /// Called when a Rewinder has taken the world to another tick of the same timeline.
    virtual void after_rewind() { after_edit(); }
    /// Called when a plugin's state outside the world has changed between ticks.
    virtual void after_external_edit() { after_edit(); }
};

}  // namespace shoal
