#include "net/replicas.hpp"

namespace shoal::detail::net {
namespace {

/// More than there can be within `memory_ticks`, so the oldest that is not pinned can never become a baseline.
constexpr std::size_t longest_history = memory_ticks + 8;
/// Those that have ended wait for their tick to be shown. A server cannot pile them up.
constexpr std::size_t max_replicas = 2 * std::size_t{max_slots};

/// Keeps what may serve as a baseline, and the two from which the display goes on.
void prune(Replica& replica, Tick shown) {
    std::vector<Sample>& history = replica.history;
    std::size_t old = 0;
    while (old + 2 < history.size() && history[old].tick < replica.pinned && history[old + 2].tick <= shown) ++old;
    history.erase(history.begin(), history.begin() + static_cast<std::ptrdiff_t>(old));
    if (history.size() > longest_history) history.erase(history.begin() + (history[0].tick == replica.pinned ? 1 : 0));
}

}  // namespace

Status Replicas::take(BitReader& in, Tick tick, Tick shown) {
    records_.reset();
    RecordHead head;
    Word row[Layout::max_lanes];
    while (records_.read(in, head, row)) {
        if (Status applied = apply(head, row, tick, shown); !applied) return applied;
    }
    return in.finished() ? Status() : Error{"a malformed snapshot"};
}

/// Null for a record that has been overtaken by one of another entity or layout.
Replica* Replicas::replica_for(const RecordHead& head, Slot& slot, Tick tick) {
    Replica* const known = slot.replica == none ? nullptr : &all_[slot.replica];
    const NetId id = head.generation << slot_bits | head.slot;
    const bool is_same = known && !head.removal && (head.age > 0 || known->id == id) &&
                         kind_of_layout(known->layout) == kind_of_layout(head.layout);
    if (is_same && known->layout == head.layout) return known;
    if (tick <= slot.newest || (!head.removal && head.age > 0)) return nullptr;
    if (is_same) {
        *known = {.id = id, .layout = head.layout, .entity = known->entity};
        return known;
    }
    if (known) {
        known->ends = tick;
        slot.former = slot.replica;
    }
    slot.replica = head.removal ? none : static_cast<std::uint32_t>(all_.size());
    return head.removal ? nullptr : &all_.emplace_back(Replica{id, head.layout});
}

Status Replicas::apply(const RecordHead& head, Word* row, Tick tick, Tick shown) {
    if (head.slot >= slots_.size()) slots_.resize(head.slot + 1);
    Slot& slot = slots_[head.slot];
    const bool in_order = tick > slot.newest;
    if (head.removal) {
        replica_for(head, slot, tick);
        slot.newest = std::max(slot.newest, tick);
        return {};
    }
    if ((head.age == 0 && head.generation == 0) || (contract_.is_singleton(head.layout) && is_exact(head.layout)) ||
        all_.size() >= max_replicas)
        return Error{"a malformed snapshot"};

    // A record that has been overtaken can never become a baseline: whatever acknowledges it acknowledges the newer one
    // too. So it is no loss if it cannot be read.
    const Sample* baseline = nullptr;
    if (head.age > 0) {
        const Replica* const known = replica_for(head, slot, tick);
        const std::span<const Sample> history = known ? known->history : std::span<const Sample>();
        const auto found = std::ranges::find(history, tick - head.age, &Sample::tick);
        if (found == history.end())
            return in_order ? Error{"a snapshot that builds on one which never came"} : Status();
        baseline = &*found;
    }
    const Layout& layout = contract_.layouts()[head.layout];
    Word expected[Layout::max_lanes];
    forecast(layout, baseline, tick, expected);
    for (std::size_t i = 0; i < layout.size(); ++i) row[i] += expected[i];
    Sample sample{.tick = tick, .refused = layout.refused_parts(row, refusal_)};
    sample.words.resize(2 * layout.size());
    sample.span = take_sample(layout, row, baseline, tick, sample.words.data());

    Replica* const replica = replica_for(head, slot, tick);
    if (!replica) return {};
    std::vector<Sample>& history = replica->history;
    const auto place = in_order ? history.end() : std::ranges::lower_bound(history, tick, {}, &Sample::tick);
    if (!in_order && (place == history.end() || place->tick == tick)) return {};
    history.insert(place, std::move(sample));
    replica->leg.expires = Leg().expires;
    if (in_order) {
        slot.newest = tick;
        replica->pinned = head.age > 0 ? tick - head.age : never;
    }
    if (is_exact(head.layout) && tick > own_at_) {
        own_ = replica->id;
        own_at_ = tick;
    }
    prune(*replica, shown);
    return {};
}

void Replicas::report(NetStats& stats) {
    records_.report(stats.shares);
    stats.problem = refusal_;
}

Replica* Replicas::own() {
    const std::uint32_t index = own_ != 0 ? slots_[slot_of(own_)].replica : none;
    return index != none && all_[index].id == own_ && is_exact(all_[index].layout) ? &all_[index] : nullptr;
}

void Replicas::erase(std::size_t index) {
    const auto renumber = [&](std::size_t from, std::size_t to) {
        if (slot_of(all_[from].id) >= slots_.size()) return;
        Slot& slot = slots_[slot_of(all_[from].id)];
        for (std::uint32_t* const known : {&slot.replica, &slot.former})
            *known = *known == from ? static_cast<std::uint32_t>(to) : *known;
    };
    renumber(index, none);
    renumber(all_.size() - 1, index);
    std::swap(all_[index], all_.back());
    all_.pop_back();
}

void Replicas::start_over() {
    for (Replica& replica : all_) replica.ends = never;
    slots_.clear();
    own_ = 0;
    own_at_ = never;
}

std::uint32_t Replicas::index_of(NetId id) const {
    if (slot_of(id) >= slots_.size()) return none;
    for (const std::uint32_t index : {slots_[slot_of(id)].replica, slots_[slot_of(id)].former}) {
        if (index != none && all_[index].id == id && all_[index].entity) return index;
    }
    return none;
}

Replica* Replicas::shown_as(Entity entity) { return id_of(entity) != 0 ? &all_[index_of(id_of(entity))] : nullptr; }

Entity Replicas::entity_of(NetId id) const {
    const std::uint32_t index = index_of(id);
    return index != none ? all_[index].entity : Entity();
}

NetId Replicas::id_of(Entity entity) const {
    return entity && entity.index < ids_.size() && entity_of(ids_[entity.index]) == entity ? ids_[entity.index] : 0;
}

void Replicas::set_entity(Replica& replica, Entity entity) {
    replica.entity = entity;
    if (entity.index >= ids_.size()) ids_.resize(2 * std::size_t{entity.index} + 1);
    ids_[entity.index] = replica.id;
}

}  // namespace shoal::detail::net
