#include <shoal/ecs/detail/event_channel.hpp>

#include <algorithm>

namespace shoal::detail {

std::size_t EventReaders::join() {
    const std::size_t seat = std::ranges::find(seats_, false, &Seat::taken) - seats_.begin();
    if (seat == seats_.size()) seats_.emplace_back();
    seats_[seat] = {.taken = true, .seen = sent_};
    return seat;
}

void EventReaders::leave(std::size_t seat) { seats_[seat].taken = false; }

std::vector<std::size_t> EventReaders::taken_seats() const {
    std::vector<std::size_t> taken;
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
        if (seats_[seat].taken) taken.push_back(seat);
    }
    return taken;
}

void EventReaders::return_to(const EventReaders& earlier) {
    start_over(earlier.sent_);
    for (std::size_t seat = 0; seat < earlier.seats_.size(); ++seat) {
        if (seats_[seat].taken && earlier.seats_[seat].taken) seats_[seat] = earlier.seats_[seat];
    }
}

void EventReaders::start_over(std::size_t events) {
    sent_ = events;
    for (Seat& seat : seats_) seat = {.taken = seat.taken, .seen = sent_};
}

std::size_t EventReaders::limit_backlog() {
    std::uint64_t needed = 0;
    for (Seat& seat : seats_) {
        if (!seat.taken) continue;
        const std::uint64_t kept = std::min<std::uint64_t>(sent_ - seat.seen, max_event_backlog);
        seat.missed += sent_ - seat.seen - kept;
        seat.seen = sent_ - kept;
        needed = std::max(needed, kept);
    }
    return needed;
}

}  // namespace shoal::detail
