#pragma once

#include <shoal/core/reflect.hpp>

#include <atomic>
#include <cstdint>
#include <utility>
#include <vector>

namespace shoal {

/// A reader that is further behind than this when more events are sent loses the oldest.
inline constexpr std::size_t max_event_backlog = std::size_t{1} << 20;

namespace detail {

/// How far each reader of one channel has got. Readers in different seats may read at the same time.
class EventReaders {
public:
    /// Returns a seat, which starts at the next event.
    std::size_t join();
    void leave(std::size_t seat);

    void note_event() { ++sent_; }

    /// Returns how many of the newest events the reader has not seen, and counts them as seen.
    std::size_t take_unread(std::size_t seat) { return sent_ - std::exchange(seats_[seat].seen, sent_); }
    std::uint64_t unread(std::size_t seat) const { return sent_ - seats_[seat].seen; }
    std::uint64_t missed(std::size_t seat) const { return seats_[seat].missed; }

    void start_looking() { std::atomic_ref(looks_).fetch_add(1, std::memory_order_relaxed); }
    void stop_looking() { std::atomic_ref(looks_).fetch_sub(1, std::memory_order_relaxed); }
    bool any_looking() { return std::atomic_ref(looks_).load(std::memory_order_relaxed) > 0; }

    /// Enforces the backlog limit, and returns how many of the newest events some reader still needs.
    std::size_t limit_backlog();

    std::vector<std::size_t> taken_seats() const;
    /// Goes back to an earlier copy of itself. A reader that has joined since has seen every event.
    void return_to(const EventReaders& earlier);
    /// For a channel that now holds `events` events. Every reader has seen them, until it is turned back.
    void start_over(std::size_t events);
    void turn_back(std::size_t seat, std::uint64_t unread, std::uint64_t missed) {
        seats_[seat] = {true, sent_ - unread, missed};
    }

private:
    struct Seat {
        bool taken = false;
        std::uint64_t seen = 0;
        std::uint64_t missed = 0;
    };

    std::vector<Seat> seats_;
    std::uint64_t sent_ = 0;
    int looks_ = 0;
};

/// A channel, without the C++ type of its events.
class AnyChannel {
public:
    /// A snapshot takes only the events that are unread, by way of the members below.
    static constexpr bool shoal_transient = true;

    EventReaders readers;

    virtual const TypeInfo& event_type() const = 0;
    /// The first of the last `count` events.
    virtual const void* newest(std::size_t count) const = 0;
    /// Moves these events in, in place of all others.
    virtual void start_over(void* first, std::size_t count) = 0;
    /// Exchanges its events with a second list, which is empty outside a Speculation.
    virtual void swap_aside() = 0;

protected:
    AnyChannel() = default;
    AnyChannel(AnyChannel&&) = default;
    ~AnyChannel() = default;
};

/// The singleton behind the events of one type. Events go when all have read them, and not after some number of frames,
/// so none is lost between a group that runs every frame and one that runs every tick.
template <class T>
struct EventChannel final : AnyChannel {
    std::vector<T> events;
    /// Those that were sent while a reader was looking at `events`, which must not move under it.
    std::vector<T> held_back;
    std::vector<T> aside;

    const TypeInfo& event_type() const override { return type_info<T>; }
    const void* newest(std::size_t count) const override { return events.data() + (events.size() - count); }

    void swap_aside() override { events.swap(aside); }

    void start_over(void* first, std::size_t count) override {
        events.clear();
        for (std::size_t i = 0; i < count; ++i) events.push_back(std::move(static_cast<T*>(first)[is_tag<T> ? 0 : i]));
        readers.start_over(count);
    }

    /// Waits until half can go, so that each event is moved about once.
    void make_room() {
        if (readers.any_looking()) return;
        const std::size_t needed = readers.limit_backlog();
        if (2 * needed <= events.size())
            events.erase(events.begin(), events.end() - static_cast<std::ptrdiff_t>(needed));
    }

    void add(T&& event) {
        if (readers.any_looking()) return held_back.push_back(std::move(event));
        events.push_back(std::move(event));
        readers.note_event();
    }

    /// Only code that has the world to itself can send while it looks, so no other thread is here if any are held back.
    void stop_looking() {
        readers.stop_looking();
        if (held_back.empty() || readers.any_looking()) return;
        make_room();
        for (T& event : held_back) add(std::move(event));
        held_back.clear();
    }
};

}  // namespace detail
}  // namespace shoal
