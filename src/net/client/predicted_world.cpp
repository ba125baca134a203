#include "net/client/predicted_world.hpp"

#include <shoal/ecs/untyped.hpp>

#include <algorithm>

#include "net/client/interpolation.hpp"
#include "net/client/misprediction.hpp"
#include "net/protocol/row_access.hpp"

namespace shoal::detail::net {
namespace {

/// By how many ticks two runs may disagree on a spawn, as after a late input, and still mean the same entity.
constexpr Tick spawn_slack_ticks = 8;

}  // namespace

const PredictedEntity* PredictedWorld::find(NetId id) const {
    const auto found = std::ranges::find_if(
        all_, [&](const PredictedEntity& each) { return id != 0 && (each.id == id || each.provisional_id == id); });
    return found != all_.end() ? &*found : nullptr;
}

Entity PredictedWorld::avatar() const {
    const PredictedEntity* const avatar = find(avatar_);
    return avatar ? avatar->entity : Entity();
}

std::size_t PredictedWorld::count() const {
    return std::ranges::count_if(all_, [&](const PredictedEntity& each) { return exists(each); });
}

// A disabled entity counts as gone, as it does on the server.
bool PredictedWorld::exists(const PredictedEntity& predicted) const {
    return predicted.is_confirmed() && predicted.id == avatar_ ? world_.alive(predicted.entity)
                                                               : world_.enabled(predicted.entity);
}

NetId PredictedWorld::id_of(Entity entity) const {
    if (!world_.alive(entity)) return 0;
    if (const auto found = std::ranges::find(all_, entity, &PredictedEntity::entity); found != all_.end())
        return found->is_confirmed() ? found->id : found->provisional_id;
    if (const NetId id = replicas_.id_of(entity); id != 0) return id;
    return is_local_id(first_local_id + entity.index) ? first_local_id + entity.index : 0;
}

Entity PredictedWorld::entity_of(NetId id) const {
    if (is_local_id(id)) return untyped::entity_at(world_, id - first_local_id);
    const PredictedEntity* const predicted = find(id);
    return predicted ? predicted->entity : replicas_.entity_of(id);
}

void PredictedWorld::release_withdrawn() {
    world_.defer_hook_commands([&] {
        std::erase_if(all_, [&](const PredictedEntity& each) {
            if (!each.is_confirmed()) return false;
            const Replica* const replica = replicas_.current(each.id);
            if (replica && replica->is_predicted) return false;
            if (!replica || replica->entity != each.entity) {
                despawn(world_, protocol_, replicas_, each.entity);
            } else if (world_.alive(each.entity)) {
                if (!exists(each)) world_.set_enabled(each.entity, true);
                world_.add(each.entity, Interpolated());
            }
            return true;
        });
    });
}

void PredictedWorld::restore_avatar() {
    if (!avatar() || world_.alive(avatar())) return;
    apply_all();
    publish_entities();
}

PredictedEntity* PredictedWorld::match_spawn(LayoutId layout, SpawnId spawn, Tick slack, bool awaits_respawn) {
    PredictedEntity* best = nullptr;
    for (PredictedEntity& each : all_) {
        if (each.is_confirmed() || each.layout != layout || each.spawn.key != spawn.key ||
            each.awaits_respawn != awaits_respawn)
            continue;
        const Tick distance = std::abs(each.spawn.tick - spawn.tick);
        if (distance > slack) continue;
        best = &each;
        slack = distance - 1;
    }
    return best;
}

void PredictedWorld::adopt(const PredictedState& state) {
    avatar_ = state.avatar;
    for (PredictedEntity& each : all_) {
        const PredictedRow* const row = state.find(each.id);
        if (!row || row->layout != each.layout) continue;
        each.is_at_rest = each.authoritative == row->words && row->invalid_parts == 0;
        each.is_pinned = each.is_pinned && each.is_at_rest;
        each.authoritative = row->words;
    }
    // Spawns of the very same tick merge first, so that a near miss cannot take another's partner.
    for (const Tick slack : {Tick{0}, spawn_slack_ticks}) {
        for (const PredictedRow& row : state.rows) {
            Replica* const replica = replicas_.current(row.id);
            if (!replica || replica->is_predicted || replica->layout != row.layout) continue;
            PredictedEntity* const spawn = replica->entity ? nullptr : match_spawn(row.layout, row.spawn, slack, false);
            if (spawn) {
                spawn->id = row.id;
                spawn->authoritative = row.words;
                replica->is_predicted = true;
            } else if (slack > 0) {
                take_over(*replica, row);
            }
        }
    }
    publish_entities();
}

void PredictedWorld::take_over(Replica& replica, const PredictedRow& row) {
    replica.is_predicted = true;
    PredictedEntity& predicted = all_.emplace_back(
        PredictedEntity{.id = row.id, .layout = row.layout, .spawn = row.spawn, .authoritative = row.words});
    if (!world_.alive(replica.entity)) {
        predicted.entity = spawn_entity(predicted);
        return;
    }
    predicted.entity = replica.entity;
    predicted.smoothing_seconds = ErrorSmoothing::handover_seconds;
    world_.remove<Interpolated>(predicted.entity);
    read(predicted);
}

void PredictedWorld::publish_entities() {
    for (const PredictedEntity& each : all_) {
        Replica* const replica = replicas_.current(each.id);
        if (replica && world_.alive(each.entity)) replicas_.set_entity(*replica, each.entity);
    }
}

void PredictedWorld::forget_refuted_spawns(Tick tick) {
    std::erase_if(all_, [&](const PredictedEntity& each) {
        if (each.is_confirmed() || (each.spawn.tick > tick && !each.awaits_respawn)) return false;
        world_.destroy(each.entity);
        return true;
    });
}

LayoutId PredictedWorld::exact_layout_of(Entity entity) const {
    for (std::size_t kind = 0; kind < protocol_.kinds().size(); ++kind) {
        const LayoutId id = layout_id(kind, true);
        if (protocol_.is_entity(id) && untyped::enabled(world_, entity, *protocol_.layouts()[id].parts()[0].type.info))
            return id;
    }
    fail({"an entity with a PredictedSpawn must be of a kind that Protocol::entities has named"});
}

void PredictedWorld::find_spawns(Tick tick) {
    std::vector<Entity> known;
    world_.query<const PredictedSpawn, Without<Interpolated>>().each([&](Entity entity, const PredictedSpawn& mark) {
        if (known.empty()) {
            for (const PredictedEntity& each : all_) known.push_back(each.entity);
            std::ranges::sort(known);
        }
        if (std::ranges::binary_search(known, entity)) return;
        const LayoutId layout = exact_layout_of(entity);
        const SpawnId spawn{tick, mark.key};
        PredictedEntity* predicted = match_spawn(layout, spawn, spawn_slack_ticks, true);
        if (!predicted) {
            last_provisional_id_ = last_provisional_id_ % (first_local_id - 1) + 1;
            predicted = &all_.emplace_back(PredictedEntity{.provisional_id = last_provisional_id_, .layout = layout});
        }
        predicted->spawn = spawn;
        predicted->entity = entity;
        predicted->awaits_respawn = false;
    });
}

Entity PredictedWorld::spawn_entity(const PredictedEntity& predicted) {
    if (predicted.spawn.tick == never) return world_.spawn();
    return world_.spawn(PredictedSpawn{world_.singleton<const Peers>().all.at(0).id, predicted.spawn.key});
}

void PredictedWorld::read(PredictedEntity& predicted) {
    predicted.invalid_parts = 0;
    if (exists(predicted)) {
        const RowLayout& layout = layout_of(predicted);
        predicted.latest.resize(layout.size());
        read_row(world_, predicted.entity, layout, predicted.latest.data(), [&](Entity other) { return id_of(other); });
    } else if (!predicted.is_confirmed() || predicted.id != avatar_) {
        predicted.latest.clear();  // An avatar keeps its last row, for `restore_avatar`.
    }
}

void PredictedWorld::hold_pinned(PredictedEntity& predicted) {
    const RowLayout& layout = layout_of(predicted);
    if (is_mispredicted(layout, predicted.latest, predicted.authoritative)) return;
    for (std::size_t i = 1; i < layout.size(); ++i) {
        if (layout.columns()[i].encoding != Column::Encoding::entity) predicted.latest[i] = predicted.authoritative[i];
    }
    apply(predicted);
}

void PredictedWorld::capture(Tick tick) {
    find_spawns(tick);
    for (PredictedEntity& each : all_) {
        read(each);
        if (each.is_pinned) hold_pinned(each);
        each.record(tick);
    }
}

void PredictedWorld::apply(const PredictedEntity& predicted, const double* reals) {
    if (predicted.latest.empty() || !world_.alive(predicted.entity)) return;
    world_.defer_hook_commands([&] {
        apply_row(world_, predicted.entity, layout_of(predicted), predicted.latest.data(), predicted.invalid_parts,
                  reals, [&](NetId id) { return entity_of(id); });
    });
}

void PredictedWorld::apply_all() {
    world_.defer_hook_commands([&] {
        for (const PredictedEntity& each : all_) {
            if (each.latest.empty() && exists(each)) world_.destroy(each.entity);
        }
        // Every entity is spawned before any is set, since rows may refer to each other.
        for (PredictedEntity& each : all_) {
            if (each.latest.empty() || exists(each)) continue;
            if (world_.alive(each.entity)) {
                world_.set_enabled(each.entity, true);
            } else {
                each.entity = spawn_entity(each);
            }
        }
        for (const PredictedEntity& each : all_) apply(each);
    });
}

}  // namespace shoal::detail::net
