#pragma once

#include <shoal/ecs/world.hpp>

#include <memory>
#include <vector>

namespace shoal {

/// Stands between the simulation and presentation while ticks may run more than once. The event readers of the
/// initialization and presentation groups then hear each event once, and those of `EventUpdate<T>` also hear whether it
/// is confirmed or cancelled. A rollback client and the sync test each have one. A world can have only one at a time.
///
/// An event that a rollback takes back *recurs* if the same happens within `slack_ticks` of it. Events are the same if
/// their member `bool shoal_same(const T&) const` says so. Without one they must agree in all reflected fields, but
/// real numbers may differ by 1 or by a tenth. Events that are transient or cannot be copied are left alone.
class EventJournal {
public:
    static constexpr std::uint64_t slack_ticks = 4;

    /// `world` must outlive the journal.
    explicit EventJournal(World& world);
    EventJournal(const EventJournal&) = delete;
    EventJournal& operator=(const EventJournal&) = delete;
    ~EventJournal();

    /// The events that are sent between these two calls belong to `tick`, and wait for `publish`. All others reach
    /// presentation at once.
    void begin_tick(std::uint64_t tick);
    void end_tick();

    /// Takes back the events of this tick and all later ones. Call it when the world goes back to the tick's start.
    void take_back(std::uint64_t tick);
    /// Drops the events that wait for `publish`, as after ticks that nobody has watched.
    void discard();

    /// Tells presentation what has changed since the last call. `next_tick` is the tick that runs next, and the ticks
    /// before `confirmed_tick` will not be taken back.
    void publish(std::uint64_t next_tick, std::uint64_t confirmed_tick);

private:
    class Log;

    /// Taps the channels that presentation reads, which may be more than at the last call.
    void tap_channels();

    World& world_;
    std::vector<std::unique_ptr<Log>> logs_;
};

}  // namespace shoal
