#pragma once

#include <shoal/app/app.hpp>
#include <shoal/scene/compare.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>

namespace shoal {

/// What a sync test has found.
struct SyncFailure {
    /// `Time::tick`, as the system saw it.
    std::uint64_t tick = 0;
    /// The first system at fault. Empty if other code has changed the world between ticks.
    std::string system;
    /// What the second run has against the first, or the world after a presentation system against the world before.
    WorldDifference difference;
};

/// Checks that a game is fit for rollback, with no network: after each tick it goes back some ticks, runs them again
/// with the same input, and compares the state after every system. That finds state outside the world. It also finds
/// initialization and presentation systems that change the simulation's state or an entity's archetype.
///
/// A game that passes goes on as it would have without the test, and presentation hears each event once. The test goes
/// back no further than the last edit or changed setting. Make one with `App::observe`, before any recorder or replay.
/// It cannot share an app with another sync test or with a network session.
class SyncTest final : public AppObserver {
public:
    static constexpr int max_ticks_back = 600;

    /// `ticks_back` is from 1 to `max_ticks_back`.
    SyncTest(App& app, int ticks_back);
    ~SyncTest() override;

    /// Runs a tick and then the initialization and presentation groups. Without frames, call this in place of
    /// `App::tick`, so that the test sees those groups too.
    void tick();

    /// The first fault as a sentence, or why the world cannot be rolled back. The test stops at an error, and leaves
    /// the world as the first run of its ticks has made it.
    const Status& status() const;
    /// The fault behind `status`. Empty also for a world that cannot be rolled back.
    const std::optional<SyncFailure>& failure() const;

    /// The full names of the unreflected types that the simulation has written or sent, whose values the test cannot
    /// compare. It warns of each.
    const std::set<std::string>& uncompared_types() const;

private:
    class State;

    void before_tick() override;
    void after_input() override;
    void after_tick(double seconds) override;
    void between_ticks() override;
    void after_setting(const Settings::Entry& changed) override;
    void after_edit() override;

    std::unique_ptr<State> state_;
};

}  // namespace shoal
