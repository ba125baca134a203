#pragma once

#include <shoal/app/app.hpp>
#include <shoal/ecs/snapshot.hpp>

namespace shoal {

/// How far back a Rewinder reaches, and what it may spend on that.
struct RewindOptions {
    /// Of simulated time.
    double seconds = 10;
    std::size_t max_bytes = std::size_t{1} << 30;
    /// The time that snapshots may take, as a share of the time that ticks take.
    double cost = 0.0025;
};

/// Takes an app back to any recent tick. It keeps the input of every tick and a snapshot of some, and simulates again
/// from the nearest. Make one with `app.observe<Rewinder>()`.
class Rewinder final : public AppObserver {
public:
    ~Rewinder() override;

    /// The values of `Time::tick` that it can reach. Both are the present one if there is no history.
    std::uint64_t oldest() const;
    std::uint64_t newest() const;

    /// Makes the world what it was at a tick, or at the nearest that it can reach. Later ticks stay within reach until
    /// the app ticks again or the world is edited. Call it between ticks, and not from a system.
    void go_to(std::uint64_t tick);

    /// Changes `RewindOptions::cost`. The more it may spend, the quicker `go_to` is.
    void set_cost(double cost) { options_.cost = cost; }

    /// The error of the last snapshot, if that failed.
    const Status& status() const { return status_; }

    /// The size of its snapshots.
    std::size_t bytes() const { return history_.bytes() + detour_.bytes(); }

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
    /// Forgets what lay ahead, and takes in any edit.
    void branch();
    void take_snapshot();
    void simulate_until(std::uint64_t tick);

    App& app_;
    const Time& time_;
    RewindOptions options_;
    History history_;
    /// Snapshots from simulating again, so that the next `go_to` nearby is quick.
    History detour_;
    std::unique_ptr<Log> log_;
    Status status_;
    /// The tick at which it last saw the world, and the furthest that the world has been on this course.
    std::uint64_t position_ = 0;
    std::uint64_t newest_ = 0;
    /// Whether something other than a tick has changed the world since, so that no simulating would lead here.
    bool edited_ = true;
    /// Seconds that it may spend. Each snapshot takes it below zero.
    double allowance_ = 0;
};

}  // namespace shoal
