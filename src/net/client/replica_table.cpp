#include "net/client/replica_table.hpp"

#include <algorithm>

namespace shoal::detail::net {
namespace {

/// The most samples of one replica. Fewer can arrive within `history_ticks`, so the oldest that is not the present
/// baseline can never become one.
constexpr std::size_t max_samples = history_ticks + 8;
/// A cap on replicas, since removed ones stay until their tick is shown, and a server must not be able to pile them up.
constexpr std::size_t max_replicas = 2 * std::size_t{max_slots};
/// The most samples that a replica keeps when its layout changes, which is more than interpolation lags behind.
constexpr std::size_t max_converted_samples = 32;

/// Drops a replica's old samples, but keeps any that may serve as a baseline, and the two that extrapolation needs.
void prune(Replica& replica, Tick shown) {
    std::vector<Sample>& history = replica.history;
    std::size_t old = 0;
    while (old + 2 < history.size() && history[old].tick < replica.baseline_tick && history[old + 2].tick <= shown)
        ++old;
    history.erase(history.begin(), history.begin() + static_cast<std::ptrdiff_t>(old));
    if (history.size() > max_samples)
        history.erase(history.begin() + (history[0].tick == replica.baseline_tick ? 1 : 0));
}

}  // namespace

Status ReplicaTable::read_records(BitReader& in, Tick tick, Tick shown) {
    const std::optional<std::size_t> predicted_count = records_.begin(in);
    PredictedState piece{tick};
    RecordHeader header;
    Word row[RowLayout::max_columns];
    while (records_.read(in, header, row)) {
        if (Status applied = apply(header, row, piece, shown); !applied) return applied;
    }
    const bool is_valid = in.finished() && (!predicted_count || assembler_.add(std::move(piece), *predicted_count));
    return is_valid ? Status() : Error{"a malformed snapshot"};
}

/// Passes a replica between prediction and interpolation. Its recent samples come along, since it is shown in the past.
void ReplicaTable::change_layout(Replica& replica, LayoutId layout, Tick tick) const {
    Replica changed{
        .id = replica.id, .layout = layout, .converted_at = tick, .needs_handover = true, .entity = replica.entity};
    const RowLayout& to = protocol_.layouts()[layout];
    for (const Sample& old : std::span(replica.history).last(std::min(replica.history.size(), max_converted_samples))) {
        Sample& sample = changed.history.emplace_back(Sample{.tick = old.tick, .invalid_parts = old.invalid_parts});
        sample.words.resize(2 * to.size());
        to.convert(protocol_.layouts()[replica.layout], old.words.data(), sample.words.data());
    }
    replica = std::move(changed);
}

/// Finds or makes the replica that a record updates. Null for a removal, and for a record that a newer one of another
/// entity or layout has overtaken.
Replica* ReplicaTable::replica_for(const RecordHeader& header, Slot& slot, Tick tick) {
    Replica* const known = slot.replica == none ? nullptr : &all_[slot.replica];
    const NetId id = header.generation << slot_bits | header.slot;
    const bool is_same = known && !header.removal && (header.age > 0 || known->id == id) &&
                         kind_of_layout(known->layout) == kind_of_layout(header.layout);
    if (is_same && known->layout == header.layout) return tick >= known->converted_at ? known : nullptr;
    if (tick <= slot.newest || (!header.removal && header.age > 0)) return nullptr;
    if (is_same) {
        change_layout(*known, header.layout, tick);
        return known;
    }
    if (known) {
        known->removed_at = tick;
        slot.removed = slot.replica;
    }
    slot.replica = header.removal ? none : static_cast<std::uint32_t>(all_.size());
    return header.removal ? nullptr : &all_.emplace_back(Replica{id, header.layout});
}

Status ReplicaTable::apply(const RecordHeader& header, Word* row, PredictedState& piece, Tick shown) {
    const Tick tick = piece.tick;
    if (header.slot >= slots_.size()) slots_.resize(header.slot + 1);
    Slot& slot = slots_[header.slot];
    const bool in_order = tick > slot.newest;
    if (header.removal) {
        replica_for(header, slot, tick);
        slot.newest = std::max(slot.newest, tick);
        return {};
    }
    if ((header.age == 0 && header.generation == 0) ||
        (!protocol_.is_entity(header.layout) && is_exact(header.layout)) || all_.size() >= max_replicas)
        return Error{"a malformed snapshot"};

    // A record that has been overtaken can never become a baseline: whatever acknowledges it acknowledges the newer one
    // too. So it is no loss if it cannot be read.
    const Sample* baseline = nullptr;
    if (header.age > 0) {
        const Replica* const known = replica_for(header, slot, tick);
        const std::span<const Sample> history = known ? known->history : std::span<const Sample>();
        const auto found = std::ranges::find(history, tick - header.age, &Sample::tick);
        if (found == history.end())
            return in_order ? Error{"a snapshot that builds on one which never came"} : Status();
        baseline = &*found;
    }
    const RowLayout& layout = protocol_.layouts()[header.layout];
    Word expected[RowLayout::max_columns];
    extrapolate_row(layout, baseline, tick, expected);
    for (std::size_t i = 0; i < layout.size(); ++i) row[i] += expected[i];
    Sample sample{.tick = tick, .invalid_parts = layout.find_invalid_parts(row, last_problem_)};
    sample.words.resize(2 * layout.size());
    sample.trend_ticks = make_sample(layout, row, baseline, tick, sample.words.data());

    Replica* const replica = replica_for(header, slot, tick);
    if (!replica) return {};
    std::vector<Sample>& history = replica->history;
    const auto place = in_order ? history.end() : std::ranges::lower_bound(history, tick, {}, &Sample::tick);
    if (!in_order && (place == history.end() || place->tick == tick)) return {};
    if (is_exact(header.layout)) {
        if (header.spawn_ticks > 0) replica->spawn = {tick + 1 - header.spawn_ticks, header.spawn_key};
        if (header.is_avatar) piece.avatar = replica->id;
        Row words = sample.words;
        words.resize(layout.size());
        // Ids of generation 0 name the client's own entities, which are not the server's to refer to.
        for (std::size_t i = 1; i < layout.size(); ++i) {
            if (layout.columns()[i].encoding == Column::Encoding::entity && words[i] < max_slots) words[i] = 0;
        }
        piece.rows.push_back({replica->id, header.layout, replica->spawn, std::move(words), sample.invalid_parts});
    }
    history.insert(place, std::move(sample));
    replica->segment.expires = Segment().expires;
    if (in_order) {
        slot.newest = tick;
        replica->baseline_tick = header.age > 0 ? tick - header.age : never;
    }
    prune(*replica, shown);
    return {};
}

void ReplicaTable::report(NetStats& stats) {
    records_.report(stats.shares);
    stats.problem = last_problem_;
}

Replica* ReplicaTable::current(NetId id) {
    const std::uint32_t index = slot_of(id) < slots_.size() ? slots_[slot_of(id)].replica : none;
    return index != none && all_[index].id == id ? &all_[index] : nullptr;
}

void ReplicaTable::erase(std::size_t index) {
    const auto renumber = [&](std::size_t from, std::size_t to) {
        if (slot_of(all_[from].id) >= slots_.size()) return;
        Slot& slot = slots_[slot_of(all_[from].id)];
        for (std::uint32_t* const known : {&slot.replica, &slot.removed})
            *known = *known == from ? static_cast<std::uint32_t>(to) : *known;
    };
    renumber(index, none);
    renumber(all_.size() - 1, index);
    std::swap(all_[index], all_.back());
    all_.pop_back();
}

void ReplicaTable::reset() {
    for (Replica& replica : all_) replica.removed_at = never;
    slots_.clear();
    assembler_ = {};
}

std::uint32_t ReplicaTable::index_of(NetId id) const {
    if (slot_of(id) >= slots_.size()) return none;
    for (const std::uint32_t index : {slots_[slot_of(id)].replica, slots_[slot_of(id)].removed}) {
        if (index != none && all_[index].id == id && all_[index].entity) return index;
    }
    return none;
}

Replica* ReplicaTable::find(Entity entity) { return id_of(entity) != 0 ? &all_[index_of(id_of(entity))] : nullptr; }

Entity ReplicaTable::entity_of(NetId id) const {
    const std::uint32_t index = index_of(id);
    return index != none ? all_[index].entity : Entity();
}

NetId ReplicaTable::id_of(Entity entity) const {
    return entity && entity.index < ids_.size() && entity_of(ids_[entity.index]) == entity ? ids_[entity.index] : 0;
}

void ReplicaTable::set_entity(Replica& replica, Entity entity) {
    replica.entity = entity;
    if (entity.index >= ids_.size()) ids_.resize(2 * std::size_t{entity.index} + 1);
    ids_[entity.index] = replica.id;
}

}  // namespace shoal::detail::net
