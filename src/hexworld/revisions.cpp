#include "hexworld/revisions.hpp"

#include <algorithm>

namespace shoal::detail::hex {

Revisions::Ticket Revisions::mark() {
    const std::scoped_lock lock(lock_);
    if (all_.size() > 2 * left_by_sweep_) sweep();
    if (!latest_ || !latest_->sections.empty()) {
        Revision* const previous = std::exchange(latest_, &all_.emplace_back());
        if (previous) previous->next = latest_;
    }
    Ticket ticket = latest_->ticket.lock();
    if (!ticket) latest_->ticket = ticket = std::make_shared<char>();
    return ticket;
}

bool Revisions::restore(const Ticket& wanted) {
    const auto found = std::ranges::find(all_, wanted, [](const Revision& each) { return each.ticket.lock(); });
    if (!wanted || found == all_.end()) return false;

    // The present becomes a revision of its own, which those that are not on the way can lead to.
    const Ticket now = mark();
    std::vector<Revision*> way;
    for (Revision* step = &*found; step; step = step->next) way.push_back(step);
    for (; way.size() > 1; way.pop_back()) {
        Revision& left = *way.back();
        latest_ = way[way.size() - 2];
        for (auto& [id, section] : latest_->sections) table_.exchange(id, section);
        left.sections.swap(latest_->sections);
        left.next = latest_;
        latest_->next = nullptr;
    }
    return true;
}

void Revisions::sweep() {
    for (Revision& each : all_) each.is_held = each.stays = each.is_reached = !each.ticket.expired();
    for (const Revision& each : all_) {
        if (!each.is_held) continue;
        Revision* step = each.next;
        while (step && !std::exchange(step->is_reached, true)) step = step->next;
        if (step) step->stays = true;
    }
    latest_ = nullptr;
    for (Revision& each : all_) {
        if (!each.stays) continue;
        // Of a section that both have, `merge` keeps the one that is there.
        for (; each.next && !each.next->stays; each.next = each.next->next) each.sections.merge(each.next->sections);
        if (!each.next) latest_ = &each;
    }
    all_.remove_if([](const Revision& each) { return !each.stays; });
    left_by_sweep_ = all_.size();
}

std::size_t Revisions::section_count() const {
    const std::scoped_lock lock(lock_);
    std::size_t count = 0;
    for (const Revision& each : all_) count += each.sections.size();
    return count;
}

}  // namespace shoal::detail::hex
