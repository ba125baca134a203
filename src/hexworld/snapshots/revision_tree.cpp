#include "hexworld/snapshots/revision_tree.hpp"

#include <algorithm>

namespace shoal::detail::hex {

RevisionTree::Handle RevisionTree::mark() {
    const std::scoped_lock lock(lock_);
    if (all_.size() > 2 * size_after_collection_) collect_garbage();
    if (!latest_ || !latest_->sections.empty()) {
        Revision* const previous = std::exchange(latest_, &all_.emplace_back());
        if (previous) previous->next = latest_;
    }
    Handle handle = latest_->handle.lock();
    if (!handle) latest_->handle = handle = std::make_shared<char>();
    return handle;
}

bool RevisionTree::restore(const Handle& wanted) {
    const auto found = std::ranges::find(all_, wanted, [](const Revision& each) { return each.handle.lock(); });
    if (!wanted || found == all_.end()) return false;

    // The present becomes a revision of its own, so that those that are not on the path still have a base.
    const Handle now = mark();
    std::vector<Revision*> path;
    for (Revision* step = &*found; step; step = step->next) path.push_back(step);
    for (; path.size() > 1; path.pop_back()) {
        Revision& left = *path.back();
        latest_ = path[path.size() - 2];
        for (auto& [id, section] : latest_->sections) cache_.exchange(id, section);
        left.sections.swap(latest_->sections);
        left.next = latest_;
        latest_->next = nullptr;
    }
    return true;
}

void RevisionTree::collect_garbage() {
    for (Revision& each : all_) each.is_held = each.stays = each.is_reached = !each.handle.expired();
    for (const Revision& each : all_) {
        if (!each.is_held) continue;
        Revision* step = each.next;
        while (step && !std::exchange(step->is_reached, true)) step = step->next;
        if (step) step->stays = true;
    }
    latest_ = nullptr;
    for (Revision& each : all_) {
        if (!each.stays) continue;
        // Where both revisions have a section, `merge` keeps that of `each`.
        for (; each.next && !each.next->stays; each.next = each.next->next) each.sections.merge(each.next->sections);
        if (!each.next) latest_ = &each;
    }
    all_.remove_if([](const Revision& each) { return !each.stays; });
    size_after_collection_ = all_.size();
}

std::size_t RevisionTree::section_count() const {
    const std::scoped_lock lock(lock_);
    std::size_t count = 0;
    for (const Revision& each : all_) count += each.sections.size();
    return count;
}

}  // namespace shoal::detail::hex
