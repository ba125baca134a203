#pragma once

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
    bool has_seen_all(std::size_t seat) const { return seats_[seat].seen == sent_; }
    std::uint64_t missed(std::size_t seat) const { return seats_[seat].missed; }

    /// Enforces the backlog limit, and returns how many of the newest events some reader still needs.
    std::size_t limit_backlog();

private:
    struct Seat {
        bool taken = false;
        std::uint64_t seen = 0;
        std::uint64_t missed = 0;
    };

    std::vector<Seat> seats_;
    std::uint64_t sent_ = 0;
};

/// The singleton behind the events of one type. Events go when all have read them, and not after some number of frames,
/// so none is lost between a group that runs every frame and one that runs every tick.
template <class T>
struct EventChannel {
    std::vector<T> events;
    EventReaders readers;

    /// Waits until half can go, so that each event is moved about once.
    void make_room() {
        const std::size_t needed = readers.limit_backlog();
        if (2 * needed <= events.size())
            events.erase(events.begin(), events.end() - static_cast<std::ptrdiff_t>(needed));
    }

    void add(T&& event) {
        events.push_back(std::move(event));
        readers.note_event();
    }
};

}  // namespace detail
}  // namespace shoal
