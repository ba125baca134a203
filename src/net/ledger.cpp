#include "net/ledger.hpp"

#include <shoal/jobs/job_system.hpp>
#include <shoal/transform/components.hpp>

#include <cmath>

#include "net/rows.hpp"

namespace shoal::detail::net {
namespace {

/// A slow mover's rounded values change only now and then, so it counts as moving for so many ticks more.
constexpr Tick coasting_ticks = 6;
constexpr std::size_t refresh_batch = 2048;

}  // namespace

Ledger::Ledger(const Contract& contract) : contract_(contract) {
    for (std::uint32_t kind = 0; kind < contract.kinds().size(); ++kind) {
        if (!contract.kinds()[kind].each) enter({}, kind);
    }
    singleton_count_ = entries_.size();
}

void Ledger::update(const World& world, Tick tick) {
    tick_ = tick;
    take_census(world);
    for (auto slot = static_cast<std::uint32_t>(singleton_count_); slot < entries_.size(); ++slot) {
        Entry& entry = entries_[slot];
        if (spots_[slot].id == 0) continue;
        const Claim& claim = claims_[entry.entity.index];
        if (claim.tick == tick && claim.kind == entry.kind && world.alive(entry.entity)) continue;
        spots_[slot] = {};
        entry.entity = {};
        free_.push(slot);
    }
    for (const Entity entity : newcomers_) enter(entity, claims_[entity.index].kind);

    world.jobs().parallel_for(entries_.size(), refresh_batch, [&](std::size_t begin, std::size_t end) {
        for (auto slot = static_cast<std::uint32_t>(begin); slot < end; ++slot) {
            if (spots_[slot].id != 0) refresh(world, slot);
        }
    });
}

void Ledger::take_census(const World& world) {
    newcomers_.clear();
    for (std::uint32_t kind = 0; kind < contract_.kinds().size(); ++kind) {
        if (!contract_.kinds()[kind].each) continue;
        contract_.kinds()[kind].each(world, [&](Entity entity) {
            if (entity.index >= claims_.size()) claims_.resize(2 * std::size_t{entity.index} + 1);
            Claim& claim = claims_[entity.index];
            if (std::exchange(claim.tick, tick_) == tick_) return;
            claim.kind = kind;
            if (id_of(entity) == 0 || entries_[claim.slot].kind != kind) newcomers_.push_back(entity);
        });
    }
}

void Ledger::enter(Entity entity, std::uint32_t kind) {
    if (free_.empty()) {
        if (entries_.size() == max_slots) return;
        free_.push(static_cast<std::uint32_t>(entries_.size()));
        entries_.emplace_back();
        spots_.emplace_back();
    }
    const std::uint32_t slot = free_.top();
    free_.pop();
    Entry& entry = entries_[slot];
    entry.entity = entity;
    entry.kind = kind;
    entry.generation = entry.generation % ((1U << generation_bits) - 1) + 1;
    entry.moved = never;
    entry.row.clear();
    spots_[slot] = {.id = entry.generation << slot_bits | slot, .importance = contract_.kinds()[kind].rule.importance};
    if (entity) claims_[entity.index].slot = slot;
}

void Ledger::refresh(const World& world, std::uint32_t slot) {
    Entry& entry = entries_[slot];
    Spot& spot = spots_[slot];
    const Layout& layout = contract_.layouts()[layout_id(entry.kind, false)];
    const auto* const position = world.try_get<Position>(entry.entity);
    const bool is_placed = position && !world.try_get<Parent>(entry.entity);
    const auto* const matrix = is_placed ? nullptr : world.try_get<LocalToWorld>(entry.entity);
    spot.position = is_placed ? position->value : matrix ? matrix->value[3] : vec3(0);
    spot.range = is_placed || matrix ? contract_.kinds()[entry.kind].rule.range : INFINITY;

    Word row[Layout::max_lanes];
    take_row(world, entry.entity, layout, row, [&](Entity other) { return id_of(other); });
    const bool is_new = entry.row.empty();
    entry.row.resize(layout.size());
    Word* const kept = entry.row.data();
    Word changes = 0;
    Word motion = 0;
    for (std::size_t i = 1; i < layout.size(); ++i) {
        changes |= row[i] ^ kept[i];
        motion |= (row[i] ^ kept[i]) & layout.blend_masks()[i];
        kept[i] = row[i];
    }
    if (motion != 0 && !is_new) entry.moved = tick_;
    const bool moving = tick_ - entry.moved < coasting_ticks;
    row[0] |= moving ? Layout::moving : 0;
    if (is_new || moving || changes != 0 || row[0] != kept[0]) spot.changed = tick_;
    kept[0] = row[0];
}

}  // namespace shoal::detail::net
