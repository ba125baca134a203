#include "net/server/replication_table.hpp"

#include <shoal/ecs/untyped.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/transform/components.hpp>

#include <cmath>
#include <utility>

#include "net/protocol/row_access.hpp"

namespace shoal::detail::net {
namespace {

/// A slow entity's quantized values change only now and then, so it counts as moving for this many ticks after a
/// change.
constexpr Tick moving_hold_ticks = 6;
constexpr std::size_t refresh_batch = 2048;

}  // namespace

ReplicationTable::ReplicationTable(const CompiledProtocol& protocol) : protocol_(protocol) {
    for (std::uint32_t kind = 0; kind < protocol.kinds().size(); ++kind) {
        if (protocol.is_singleton(layout_id(kind, false))) assign_slot({}, kind);
    }
    singleton_count_ = entries_.size();
}

void ReplicationTable::update(const World& world, Tick tick) {
    tick_ = tick;
    find_entities(world);
    for (auto slot = static_cast<std::uint32_t>(singleton_count_); slot < entries_.size(); ++slot) {
        Entry& entry = entries_[slot];
        if (!entry.entity) continue;
        const IndexEntry& indexed = by_index_[entry.entity.index];
        if (indexed.tick != tick || indexed.kind != entry.kind || !world.alive(entry.entity)) free_slot(slot);
    }
    for (const Entity entity : new_entities_) assign_slot(entity, by_index_[entity.index].kind);
    update_pairs(world);

    world.jobs().parallel_for(entries_.size(), refresh_batch, [&](std::size_t begin, std::size_t end) {
        for (auto slot = static_cast<std::uint32_t>(begin); slot < end; ++slot) {
            if (summaries_[slot].id != 0) refresh_slot(world, slot);
        }
    });
}

void ReplicationTable::find_entities(const World& world) {
    new_entities_.clear();
    for (std::uint32_t kind = 0; kind < protocol_.kinds().size(); ++kind) {
        if (!protocol_.kinds()[kind].each) continue;
        protocol_.kinds()[kind].each(world, [&](Entity entity) {
            if (entity.index >= by_index_.size()) by_index_.resize(2 * std::size_t{entity.index} + 1);
            IndexEntry& indexed = by_index_[entity.index];
            if (std::exchange(indexed.tick, tick_) == tick_) return;
            indexed.kind = kind;
            if (id_of(entity) == 0 || entries_[indexed.slot].kind != kind) new_entities_.push_back(entity);
        });
    }
}

void ReplicationTable::update_pairs(const World& world) {
    for (std::uint32_t kind = 0; kind < protocol_.kinds().size(); ++kind) {
        if (!protocol_.kinds()[kind].relation) continue;
        untyped::each_entry(world, *protocol_.kinds()[kind].relation, [&](const untyped::Entry& pair) {
            const NetId source = id_of(pair.entity);
            const NetId target = id_of(pair.target);
            if (source == 0 || target == 0) return;
            const std::uint64_t key =
                (std::uint64_t{kind} << slot_bits | slot_of(source)) << slot_bits | slot_of(target);
            auto found = pair_slots_.find(key);
            if (found == pair_slots_.end()) {
                const std::uint32_t slot = assign_slot({}, kind);
                if (slot == max_slots) return;
                found = pair_slots_.emplace(key, slot).first;
            }
            entries_[found->second].pair = {pair.entity, pair.target, pair.serial};
            entries_[found->second].found_at = tick_;
        });
    }
    std::erase_if(pair_slots_, [&](const auto& each) {
        if (entries_[each.second].found_at == tick_) return false;
        free_slot(each.second);
        return true;
    });
}

void ReplicationTable::free_slot(std::uint32_t slot) {
    summaries_[slot] = {};
    entries_[slot].entity = {};
    entries_[slot].pair = {};
    free_.push(slot);
}

std::uint32_t ReplicationTable::assign_slot(Entity entity, std::uint32_t kind) {
    if (free_.empty()) {
        if (entries_.size() == max_slots) return max_slots;
        free_.push(static_cast<std::uint32_t>(entries_.size()));
        entries_.emplace_back();
        summaries_.emplace_back();
    }
    const std::uint32_t slot = free_.top();
    free_.pop();
    Entry& entry = entries_[slot];
    entry.entity = entity;
    entry.kind = kind;
    entry.generation = entry.generation % ((1U << generation_bits) - 1) + 1;
    entry.moved_at = never;
    entry.row.clear();
    summaries_[slot] = {.id = entry.generation << slot_bits | slot,
                        .importance = protocol_.kinds()[kind].rule.importance};
    if (entity) by_index_[entity.index].slot = slot;
    return slot;
}

void ReplicationTable::refresh_slot(const World& world, std::uint32_t slot) {
    Entry& entry = entries_[slot];
    Summary& summary = summaries_[slot];
    const RowLayout& layout = protocol_.layouts()[layout_id(entry.kind, false)];
    // A pair is relevant to the clients that its source is relevant to.
    const Entity subject = entry.pair.source ? entry.pair.source : entry.entity;
    const std::uint32_t subject_kind = entry.pair.source ? by_index_[subject.index].kind : entry.kind;
    const auto* const position = world.try_get<Position>(subject);
    const bool is_placed = position && !world.try_get<Parent>(subject);
    const auto* const matrix = is_placed ? nullptr : world.try_get<LocalToWorld>(subject);
    summary.position = is_placed ? position->value : matrix ? matrix->value[3] : vec3(0);
    summary.range = is_placed || matrix ? protocol_.kinds()[subject_kind].rule.range : INFINITY;

    Word row[RowLayout::max_columns];
    const auto net_id = [&](Entity other) { return id_of(other); };
    entry.pair.source ? read_pair_row(world, entry.pair, layout, row, net_id)
                      : read_row(world, entry.entity, layout, row, net_id);
    const bool is_new = entry.row.empty();
    entry.row.resize(layout.size());
    Word* const kept = entry.row.data();
    Word changes = 0;
    Word motion = 0;
    for (std::size_t i = 1; i < layout.size(); ++i) {
        changes |= row[i] ^ kept[i];
        motion |= (row[i] ^ kept[i]) & layout.interpolation_masks()[i];
        kept[i] = row[i];
    }
    if (motion != 0 && !is_new) entry.moved_at = tick_;
    const bool moving = tick_ - entry.moved_at < moving_hold_ticks;
    row[0] |= moving ? RowLayout::moving : 0;
    if (is_new || moving || changes != 0 || row[0] != kept[0]) summary.changed_at = tick_;
    kept[0] = row[0];
}

}  // namespace shoal::detail::net
