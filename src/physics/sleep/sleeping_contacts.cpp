#include "physics/sleep/sleeping_contacts.hpp"

namespace shoal::detail {

void SleepingContacts::update(Contacts& contacts, bool any_altered, JobSystem& jobs, IndexSet& concerned) {
    newcomers_.clear();
    if (!mend_graph(contacts.sleeping, concerned) && !any_altered && concerned.size() == 0) return;

    std::atomic<bool> all_stay = true;
    jobs.parallel_for(contacts.all.size(), 2048, [&](std::size_t begin, std::size_t end) {
        const auto stays = [&](const Contact& contact) { return fate_of(contact) == Fate::stays; };
        if (!std::ranges::all_of(std::span(contacts.all).subspan(begin, end - begin), stays))
            all_stay.store(false, std::memory_order_relaxed);
    });
    if (all_stay) return;

    std::size_t kept = 0;
    bool has_new_keys = false;
    for (Contact& contact : contacts.all) {
        const Fate fate = fate_of(contact);
        if (fate == Fate::needs_keys) rekey(contact);
        has_new_keys |= fate == Fate::needs_keys;
        if (fate != Fate::sleeps) {
            contacts.all[kept++] = contact;
            continue;
        }
        newcomers_.push_back(static_cast<std::uint32_t>(size_++));
        relink(newcomers_.back(), ends_of(contact), concerned);
        contacts.sleeping.push_back(contact);
        note_edit(contacts.sleeping, newcomers_.back());
    }
    contacts.all.resize(kept);
    if (has_new_keys) std::ranges::sort(contacts.all, {}, &Contact::order);
}

SleepingContacts::Fate SleepingContacts::fate_of(const Contact& contact) const {
    const auto [first, second] = contact.entities();
    const Proxy* const a = index_.find(first);
    const Proxy* const b = index_.find(second);
    if (!a || !b) return Fate::stays;  // The narrow phase drops it.
    const Role role_a = bodies_.role_of(*a);
    const Role role_b = bodies_.role_of(*b);
    if (role_a != Role::awake && role_b != Role::awake)
        return role_a == Role::asleep || role_b == Role::asleep ? Fate::sleeps : Fate::stays;
    return comes_first(*a, *b) && contact.keys() == std::pair(a->key, b->key) ? Fate::stays : Fate::needs_keys;
}

bool SleepingContacts::comes_first(const Proxy& one, const Proxy& other) const {
    return is_dynamic(bodies_.role_of(one)) && (!is_dynamic(bodies_.role_of(other)) || one.key < other.key);
}

void SleepingContacts::rekey(Contact& contact) const {
    const auto [first, second] = contact.entities();
    const Proxy* const a = index_.find(first);
    const Proxy* const b = index_.find(second);
    if (!a || !b) return;
    contact.key_a = a->key;
    contact.key_b = b->key;
    if (comes_first(*b, *a)) contact.reverse();
}

EntityGraph::Ends SleepingContacts::ends_of(const Contact& contact) const {
    EntityGraph::Ends ends = contact.entities();
    for (Entity& end : ends) {
        if (end.index >= untyped::index_count(world_)) end = {};
    }
    return ends;
}

bool SleepingContacts::mend_graph(const CowVector<Contact>& sleeping, IndexSet& concerned) {
    const std::span<const CowPage<Contact>> pages = sleeping.pages();
    const std::size_t count = sleeping.size();
    revisions_.resize(std::max(revisions_.size(), pages.size()));
    bool mended = false;
    for (std::uint32_t page = 0; page < revisions_.size(); ++page) {
        if (page < pages.size() && std::exchange(revisions_[page], pages[page].revision()) == pages[page].revision())
            continue;
        mended = true;
        stale_depths_.insert(page);
        const std::size_t end = std::min<std::size_t>(std::max(size_, count), (page + std::size_t{1}) * page_size);
        for (std::uint32_t contact = page * page_size; contact < end; ++contact) {
            const EntityGraph::Ends ends = contact < count ? ends_of(sleeping[contact]) : EntityGraph::Ends{};
            if (ends == graph_.ends(contact) && ends[0] && ends[1]) continue;
            relink(contact, ends, concerned);
            listeners_.erase(contact);
            if (contact < count) newcomers_.push_back(contact);
        }
    }
    revisions_.resize(pages.size());
    size_ = count;
    return mended;
}

void SleepingContacts::note_edit(const CowVector<Contact>& sleeping, std::size_t contact) {
    const auto page = static_cast<std::uint32_t>(contact / page_size);
    revisions_.resize(sleeping.pages().size());
    if (page < revisions_.size()) revisions_[page] = sleeping.pages()[page].revision();
    stale_depths_.insert(page);
}

void SleepingContacts::relink(std::uint32_t contact, const EntityGraph::Ends& ends, IndexSet& concerned) {
    const EntityGraph::Ends old = graph_.ends(contact);
    graph_.set(contact, ends);
    for (const Entity end : {old[0], old[1], ends[0], ends[1]}) {
        if (end) concerned.insert(index_.body_of(end.index));
    }
}

bool SleepingContacts::review(const Contacts& contacts, std::uint32_t contact) {
    bool sleeps = false;
    bool listens = false;
    for (const Entity end : contacts.sleeping[contact].entities()) {
        const Proxy* const proxy = index_.find(end);
        const Role role = proxy ? bodies_.role_of(*proxy) : Role::invalid;
        if (is_active(role) || role == Role::invalid) return false;
        sleeps |= role == Role::asleep;
        listens |= proxy->events;
    }
    if (listens) {
        listeners_.insert(contact);
    } else {
        listeners_.erase(contact);
    }
    return sleeps;
}

void SleepingContacts::finish_waking(Contacts& contacts) {
    if (waking_.size() == 0) return;
    // The last contact fills each gap, so they leave from the last on, in an order that no cache has a part in.
    leaving_.assign(waking_.items().begin(), waking_.items().end());
    waking_.clear();
    std::ranges::sort(leaving_, std::greater());
    woken_.clear();
    for (const std::uint32_t contact : leaving_) {
        rekey(woken_.emplace_back(contacts.sleeping[contact]));
        const auto last = static_cast<std::uint32_t>(--size_);
        contacts.sleeping.set(contact, contacts.sleeping[last]);
        contacts.sleeping.pop_back();
        note_edit(contacts.sleeping, contact);
        note_edit(contacts.sleeping, last);
        graph_.set(contact, graph_.ends(last));
        graph_.set(last, {});
        listeners_.erase(contact);
        if (listeners_.erase(last) > 0) listeners_.insert(contact);
    }
    std::ranges::sort(woken_, {}, &Contact::order);
    merged_.resize(contacts.all.size() + woken_.size());
    std::ranges::merge(contacts.all, woken_, merged_.begin(), {}, &Contact::order, &Contact::order);
    contacts.all.swap(merged_);
}

float SleepingContacts::deepest(const Contacts& contacts) {
    if (stale_depths_.size() == 0) return deepest_;
    block_depths_.resize(size_ / page_size + 1);
    for (const std::size_t block : stale_depths_.items()) {
        if (block >= block_depths_.size()) continue;
        float& depth = block_depths_[block] = 0;
        for (std::size_t i = block * page_size; i < std::min(size_, (block + 1) * page_size); ++i)
            depth = std::max(depth, -contacts.sleeping[i].deepest().distance);
    }
    stale_depths_.clear();
    return deepest_ = std::ranges::max(block_depths_);
}

}  // namespace shoal::detail
