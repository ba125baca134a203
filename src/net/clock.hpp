#pragma once

#include <deque>

#include "net/datagrams.hpp"
#include "net/display.hpp"

namespace shoal::detail::net {

/// The greatest value of the last two seconds.
class Peak {
public:
    void add(double value, double now);
    std::optional<double> value() const {
        return values_.empty() ? std::nullopt : std::optional(values_.front().value);
    }

private:
    struct Entry {
        double value;
        double at;
    };

    /// Falling.
    std::deque<Entry> values_;
};

/// A client's two times. Its ticks run ahead of the server's, by just so much that its inputs arrive before they are
/// needed. The moment that it shows runs behind, by just so much that the next snapshot has arrived.
///
/// Both are kept as a *lead*: the tick less the real time, in ticks. What the server reports is turned into the lead
/// that would have been right, so no correction is counted twice while its effect is on the way.
class SharedClock {
public:
    /// Where the ticks of the present frame end.
    struct Position {
        Tick tick;
        double overshoot;
    };

    SharedClock(float dt, int interval) : dt_(dt), interval_(interval) {}

    /// For the newest snapshot of a frame.
    void hear(const SnapshotHead& head, double now);
    /// Each frame, before its ticks. Returns where they should end instead, if that is too far off to steer towards.
    std::optional<Tick> steer(Position position, double round_trip, double now);

    double pace() const { return pace_; }
    std::uint32_t epoch() const { return epoch_; }
    /// Of the newest snapshot, and of the newest input that the server has.
    Tick heard() const { return heard_; }
    Tick delivered() const { return delivered_; }

    /// Before each new tick.
    void begin_tick(Tick tick) { leads_[tick % memory_ticks] = lead_; }
    /// Moves the moment on by so many ticks, after which `tick` is the next.
    const Moment& advance(Tick tick, int ticks);
    const Moment& moment() const { return moment_; }

private:
    double dt_;
    int interval_;
    std::uint32_t epoch_ = 0;
    bool is_set_ = false;
    Tick heard_ = never;
    bool has_news_ = false;
    Tick delivered_ = never;

    double lead_ = 0;
    double pace_ = 0;
    /// With which each input was made.
    std::array<double, memory_ticks> leads_ = {};
    Peak needed_lead_;
    /// The real time less the tick, of snapshots as they arrive.
    Peak staleness_;
    Moment moment_{.tick = static_cast<double>(never)};
};

}  // namespace shoal::detail::net
