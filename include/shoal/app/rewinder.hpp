#pragma once

#include <shoal/app/app.hpp>
#include <shoal/ecs/snapshot.hpp>

namespace shoal {

/// How far back a Rewinder reaches, and what it may spend on that.
struct RewindOptions {
    /// How far back the Rewinder reaches, in seconds of simulated time.
    double seconds = 10;
    /// The most memory that the snapshots may take.
    std::size_t max_bytes = std::size_t{1} << 30;
    /// The time that snapshots may take, as a share of the time that ticks take.
    double cost = 0.0025;
};

/// Rewinds an app to any recent tick, as a time-travel debugger does. The rewinder keeps the input of every tick and a
/// snapshot (a keyframe) of some, and resimulates from the nearest. Make one with `app.observe<Rewinder>()`.
class Rewinder final : public AppObserver {
public:
    ~Rewinder() override;

    /// The first and last values of `Time::tick` that `go_to` can reach. Both are the present tick if there is no
    /// history.
    std::uint64_t oldest() const;
    std::uint64_t newest() const;

    /// Makes the world what it was at a tick, or at the nearest tick within reach. Later ticks stay within reach until
    /// the app ticks again or the world is edited. Call this between ticks, and not from a system.
    void go_to(std::uint64_t tick);

    /// Changes `RewindOptions::cost`. The more that snapshots may cost, the quicker `go_to` is.
    void set_cost(double cost) { options_.cost = cost; }

    /// The error of the last snapshot, if that failed.
    const Status& status() const { return status_; }

    /// The memory that the rewinder's snapshots take.
    std::size_t bytes() const { return history_.bytes() + resimulated_.bytes(); }

private:
    friend class App;
    struct Log;

    explicit Rewinder(App& app, const RewindOptions& options = {});

    void before_tick() override;
    void after_input() override;
    void after_tick(double seconds) override;
    void after_setting(const Settings::Entry& /*changed*/) override { edited_ = true; }
    void after_edit() override { edited_ = true; }

    bool is_edited() const;
    /// Starts a new timeline at the present tick: forgets all later ticks, and takes a snapshot if the world was
    /// edited.
    void branch();
    void take_snapshot();
    void simulate_until(std::uint64_t tick);

    App& app_;
    const Time& time_;
    RewindOptions options_;
    History history_;
    /// Snapshots taken while resimulating, so that the next `go_to` nearby is quick.
    History resimulated_;
    std::unique_ptr<Log> log_;
    Status status_;
    /// The tick at which the rewinder last saw the world, and the furthest tick that the world has reached on this
    /// timeline.
    std::uint64_t position_ = 0;
    std::uint64_t newest_ = 0;
    /// Whether something other than a tick has changed the world, so that no resimulation would lead to its present
    /// state.
    bool edited_ = true;
    /// The seconds that snapshots may still take. Each tick adds to the budget, and each snapshot takes it below zero.
    double snapshot_budget_ = 0;
};

}  // namespace shoal
