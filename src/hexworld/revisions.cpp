#include "hexworld/revisions.hpp"

namespace shoal::detail::hex {

Revision::~Revision() {
    // In a loop, since a long chain would overflow the stack.
    while (next && next.use_count() == 1) next = std::shared_ptr<Revision>(std::move(next->next));
}

std::shared_ptr<Revision> Revisions::mark() {
    const std::scoped_lock lock(lock_);
    std::shared_ptr<Revision> previous = latest_.lock();
    if (previous && previous->sections.empty()) return previous;
    auto now = std::make_shared<Revision>();
    now->fingerprint = table_.fingerprint();
    if (previous) previous->next = now;
    latest_ = now;
    return now;
}

bool Revisions::restore(const std::shared_ptr<Revision>& wanted) {
    const std::shared_ptr<Revision> now = mark();
    std::vector<std::shared_ptr<Revision>> way;
    for (std::shared_ptr<Revision> step = wanted; step; step = step->next) way.push_back(step);
    if (way.empty() || way.back() != now) return false;

    for (; way.size() > 1; way.pop_back()) {
        Revision& left = *way.back();
        const std::shared_ptr<Revision>& reached = way[way.size() - 2];
        for (auto& [id, section] : reached->sections) table_.exchange(id, section);
        left.sections.swap(reached->sections);
        left.next = reached;
        reached->next = nullptr;
    }
    table_.set_fingerprint(wanted->fingerprint);
    latest_ = wanted;
    return true;
}

}  // namespace shoal::detail::hex
