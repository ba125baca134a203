#pragma once

#include <deque>

#include "net/client/interpolation.hpp"
#include "net/packets/snapshot_codec.hpp"

namespace shoal::detail::net {

/// The maximum of the values added in the last two seconds.
class SlidingMaximum {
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

    /// A monotonic queue: the values that may yet become the maximum, oldest and greatest first.
    std::deque<Entry> values_;
};

/// Clock synchronization for a client, which keeps two times. Its ticks run ahead of the server's, just enough that its
/// inputs arrive before they are needed. Its render time runs behind by the interpolation delay, just enough that the
/// next snapshot has arrived.
///
/// Both are kept as a *lead*: the tick minus the real time, in ticks. What the server reports is turned into the lead
/// that would have been right, so no correction is counted twice while its effect is on the way.
class ClockSync {
public:
    /// Where the present frame's ticks end: the next tick to run, and the fraction of a tick that is left over.
    struct TickPosition {
        Tick tick;
        double overshoot;
    };

    ClockSync(float dt, int interval) : dt_(dt), interval_(interval) {}

    /// Takes in the header of a snapshot packet: its tick, and how early the client's inputs have been arriving.
    void on_snapshot(const SnapshotHeader& header, double now);
    /// Updates `time_scale`; call it before each frame's ticks. If the clock is too far off to be steered, returns the
    /// tick at which the frame should end instead.
    std::optional<Tick> adjust(TickPosition position, double round_trip, double now);

    /// The speed at which the client should run its ticks: within a quarter of 1, or 0 if it is too far ahead.
    double time_scale() const { return time_scale_; }
    /// How often the clock has been reset, modulo 2^`epoch_bits`.
    std::uint32_t epoch() const { return epoch_; }
    /// The tick of the newest snapshot received.
    Tick newest_snapshot() const { return newest_snapshot_; }
    /// The tick of the newest input that the server has acknowledged.
    Tick acked_input() const { return acked_input_; }

    /// Notes the lead with which a tick's input is made. Call it before each tick that is not a resimulation.
    void begin_tick(Tick tick) { leads_[tick % history_ticks] = lead_; }
    /// Advances the render time by about `ticks`, and returns it. `tick` is the next tick that the client will run.
    const RenderTime& advance(Tick tick, int ticks);
    const RenderTime& render_time() const { return render_time_; }

private:
    double dt_;
    int interval_;
    std::uint32_t epoch_ = 0;
    bool is_set_ = false;
    Tick newest_snapshot_ = never;
    bool has_new_snapshot_ = false;
    Tick acked_input_ = never;

    double lead_ = 0;
    double time_scale_ = 0;
    /// The lead with which each recent input was made, in a ring indexed by tick.
    std::array<double, history_ticks> leads_ = {};
    /// The lead with which the slowest recent input would have arrived just in time.
    SlidingMaximum needed_lead_;
    /// The real time at which a snapshot arrived minus its tick, in ticks, for the slowest recent snapshot.
    SlidingMaximum snapshot_lag_;
    RenderTime render_time_{.tick = static_cast<double>(never)};
};

}  // namespace shoal::detail::net
