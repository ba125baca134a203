#include <shoal/ecs/detail/event_channel.hpp>

#include <algorithm>

namespace shoal::detail {

std::size_t EventReaders::add_reader() {
    const std::size_t slot = std::ranges::find(slots_, false, &ReaderSlot::in_use) - slots_.begin();
    open(slot);
    return slot;
}

void EventReaders::open(std::size_t slot) {
    slots_.resize(std::max(slots_.size(), slot + 1));
    slots_[slot] = {.in_use = true, .seen = sent_};
}

void EventReaders::set_diverted(std::size_t slot, bool diverted) {
    slots_[slot].diverted = diverted;
    slots_[slot].seen = sent_;
}

void EventReaders::remove_reader(std::size_t slot) { slots_[slot].in_use = false; }

std::vector<std::size_t> EventReaders::used_slots() const {
    std::vector<std::size_t> in_use;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        if (slots_[slot].in_use) in_use.push_back(slot);
    }
    return in_use;
}

void EventReaders::restore(const EventReaders& earlier) {
    reset(earlier.sent_);
    for (std::size_t slot = 0; slot < earlier.slots_.size(); ++slot) {
        if (slots_[slot].in_use && earlier.slots_[slot].in_use) slots_[slot] = earlier.slots_[slot];
    }
}

void EventReaders::reset(std::uint64_t events) {
    sent_ = events;
    for (ReaderSlot& slot : slots_) slot = {.in_use = slot.in_use, .seen = sent_, .diverted = slot.diverted};
}

std::size_t EventReaders::limit_backlog() {
    std::uint64_t needed = 0;
    for (ReaderSlot& slot : slots_) {
        if (!slot.in_use || slot.diverted) continue;
        const std::uint64_t kept = std::min<std::uint64_t>(sent_ - slot.seen, max_event_backlog);
        slot.missed += sent_ - slot.seen - kept;
        slot.seen = sent_ - kept;
        needed = std::max(needed, kept);
    }
    return static_cast<std::size_t>(needed);
}

}  // namespace shoal::detail
