#pragma once

#include <shoal/core/reflect.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace shoal {

/// The most unread events that one reader keeps. A reader that is further behind when more are sent loses the oldest.
inline constexpr std::size_t max_event_backlog = std::size_t{1} << 20;

/// How sure it is that an event has happened. Only under rollback is it ever in doubt.
enum class EventStatus : std::uint8_t {
    /// The event has happened in a tick that may yet be taken back.
    predicted,
    confirmed,
    /// The event was predicted, and has not happened after all.
    cancelled
};

/// What presentation reads in place of an event T, to follow that event through rollbacks. An event comes once as
/// `confirmed`, or first as `predicted` and later as `confirmed` or `cancelled`.
template <class T>
struct EventUpdate {
    static constexpr bool shoal_transient = true;

    /// The event as it last happened.
    T event;
    /// The same in both updates of one event, and in no others of this type.
    std::uint64_t id = 0;
    EventStatus status = EventStatus::confirmed;
    /// Whether this is the event's first update.
    bool is_new = true;
};

namespace detail {

/// The read positions of all readers of one event channel. Each reader has a slot, and readers in different slots may
/// read at the same time.
class EventReaders {
public:
    /// Registers a reader, which starts at the next event, and returns its slot.
    std::size_t add_reader();
    void remove_reader(std::size_t slot);

    void count_sent() { ++sent_; }

    /// Returns how many of the newest events the reader in `slot` has not seen, and marks them as seen.
    std::size_t take_unread(std::size_t slot) {
        return static_cast<std::size_t>(sent_ - std::exchange(slots_[slot].seen, sent_));
    }
    std::uint64_t unread(std::size_t slot) const { return sent_ - slots_[slot].seen; }
    std::uint64_t missed(std::size_t slot) const { return slots_[slot].missed; }

    /// `begin_read` and `end_read` bracket the life of an `Events` span, during which the channel's events must not
    /// move.
    void begin_read() { std::atomic_ref(active_reads_).fetch_add(1, std::memory_order_relaxed); }
    void end_read() { std::atomic_ref(active_reads_).fetch_sub(1, std::memory_order_relaxed); }
    bool is_being_read() { return std::atomic_ref(active_reads_).load(std::memory_order_relaxed) > 0; }

    /// Enforces `max_event_backlog`, and returns how many of the newest events some reader still needs.
    std::size_t limit_backlog();

    std::vector<std::size_t> used_slots() const;
    /// Makes a slot that of a reader which starts at the next event.
    void open(std::size_t slot);

    /// A diverted reader takes its events from the channel's second queue, so the first keeps none for it.
    bool is_diverted(std::size_t slot) const { return slots_[slot].diverted; }
    void set_diverted(std::size_t slot, bool diverted);
    /// Restores the read positions from an earlier copy. A reader that was added since counts as having seen every
    /// event.
    void restore(const EventReaders& earlier);
    /// Restarts the count for a channel that now holds `events` events. Every reader counts as having seen them all,
    /// until `set_backlog` says otherwise.
    void reset(std::uint64_t events);
    void set_backlog(std::size_t slot, std::uint64_t unread, std::uint64_t missed) {
        slots_[slot] = {true, sent_ - unread, missed};
    }

private:
    struct ReaderSlot {
        bool in_use = false;
        std::uint64_t seen = 0;
        std::uint64_t missed = 0;
        bool diverted = false;
    };

    std::vector<ReaderSlot> slots_;
    std::uint64_t sent_ = 0;
    int active_reads_ = 0;
};

/// Hears of each event of one channel as it is sent.
class EventTap {
public:
    virtual void on_sent(const void* event) = 0;

protected:
    ~EventTap() = default;
};

/// The type-erased interface of an EventChannel, through which snapshots and speculations reach its events.
class EventChannelBase {
public:
    /// A snapshot does not copy the channel as a singleton. It takes only the unread events, through the virtual
    /// members.
    static constexpr bool shoal_transient = true;

    EventReaders readers;
    /// Set by an EventJournal, which then decides what the diverted readers and those of updates get.
    EventTap* tap = nullptr;
    /// The channel of the events' EventUpdates, and how to add one to it. Null until those have a reader.
    EventChannelBase* updates = nullptr;
    void (*send_update)(EventChannelBase& updates, const void* event, std::uint64_t id, EventStatus status,
                        bool is_new) = nullptr;
    std::uint64_t next_update_id = 0;

    virtual const TypeInfo& event_type() const = 0;
    /// The address of the array of the newest `count` events.
    virtual const void* newest(std::size_t count) const = 0;
    /// Replaces all of the channel's events with `count` that are moved from `first`.
    virtual void reset(void* first, std::size_t count) = 0;
    /// Swaps the channel's events with the stash, a second list that is empty outside a Speculation.
    virtual void swap_stash() = 0;
    /// The queue of the diverted readers, which is made on first use.
    virtual EventChannelBase& second_queue() = 0;
    /// Sends a copy of an event, whose type must be copyable.
    virtual void add_copy(const void* event) = 0;
    /// What the type's `shoal_same` says of two events. Empty if it has no such member.
    virtual std::optional<bool> are_same(const void* a, const void* b) const = 0;

protected:
    EventChannelBase() = default;
    EventChannelBase(EventChannelBase&&) = default;
    ~EventChannelBase() = default;
};

/// The singleton that queues the events of one type. An event is dropped when all readers have seen it, and not after
/// some number of frames, so none is lost between a group that runs every frame and one that runs every tick.
template <class T>
struct EventChannel final : EventChannelBase {
    std::vector<T> events;
    /// Events that were sent while a reader held a span of `events`, which must not reallocate under that reader.
    std::vector<T> deferred;
    std::vector<T> stashed;
    EventTap* stashed_tap = nullptr;
    std::unique_ptr<EventChannel> second;

    EventChannel& queue_of(std::size_t slot) { return readers.is_diverted(slot) ? *second : *this; }

    const TypeInfo& event_type() const override { return type_info<T>; }
    const void* newest(std::size_t count) const override { return events.data() + (events.size() - count); }

    void swap_stash() override {
        events.swap(stashed);
        std::swap(tap, stashed_tap);
    }

    EventChannelBase& second_queue() override { return *(second ? second : second = std::make_unique<EventChannel>()); }

    void add_copy([[maybe_unused]] const void* event) override {
        drop_read_events();
        if constexpr (type_info<T>.operations.copyable) add(T(*static_cast<const T*>(event)));
    }

    std::optional<bool> are_same([[maybe_unused]] const void* a, [[maybe_unused]] const void* b) const override {
        if constexpr (requires { &T::shoal_same; }) {
            return static_cast<const T*>(a)->shoal_same(*static_cast<const T*>(b));
        } else {
            return std::nullopt;
        }
    }

    void reset(void* first, std::size_t count) override {
        events.clear();
        for (std::size_t i = 0; i < count; ++i) events.push_back(std::move(static_cast<T*>(first)[is_tag<T> ? 0 : i]));
        readers.reset(count);
    }

    /// Drops the events that all readers have seen, but only once they are half of the list, so that each event is
    /// moved about once.
    void drop_read_events() {
        if (readers.is_being_read()) return;
        const std::size_t needed = readers.limit_backlog();
        if (2 * needed <= events.size())
            events.erase(events.begin(), events.end() - static_cast<std::ptrdiff_t>(needed));
    }

    void add(T&& event) {
        if (readers.is_being_read()) return deferred.push_back(std::move(event));
        if (tap) {
            tap->on_sent(&event);
        } else if (updates) {
            send_update(*updates, &event, next_update_id++, EventStatus::confirmed, true);
        }
        events.push_back(std::move(event));
        readers.count_sent();
    }

    /// Ends one read, and delivers the deferred events after the last. That needs no lock: only code that has the world
    /// to itself can send during a read, so no other thread is here if events were deferred.
    void end_read() {
        readers.end_read();
        if (deferred.empty() || readers.is_being_read()) return;
        drop_read_events();
        for (T& event : deferred) add(std::move(event));
        deferred.clear();
    }
};

}  // namespace detail
}  // namespace shoal
