// The structural changes behind entity pools: parking a group with its memory, and reviving it as a new instance.

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/ecs/detail/structural_changes.hpp>

#include "ecs/relations/pair_index.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_group.hpp"
#include "ecs/structural/entity_references.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {
namespace {

bool has_cleanup_besides(const Archetype& archetype, const TypeInfo* allowed) {
    return archetype.cleanup_count > (allowed && archetype.has(*allowed) ? 1U : 0U);
}

void require_parked(const Storage& storage, Entity entity, const char* action) {
    SHOAL_REQUIRE(storage.archetype_of(entity).has(type_info<Parked>), "cannot ", action, " entity ", entity.index, ":",
                  entity.generation, ": it is not parked");
}

}  // namespace

Entity StructuralChanges::park(Entity entity, const TypeInfo& kept) {
    storage_.require_unfrozen("give an entity back to its pool");
    storage_.require_alive(entity, "park an entity");
    group_->collect(storage_, entity, EntityGroup::Cascade::across_prefabs);
    const std::span<const Entity> members = group_->members();
    for (const Entity member : members) {
        if (has_cleanup_besides(storage_.archetype_of(member), member == entity ? &kept : nullptr)) return {};
    }

    const bool had_pairs =
        std::ranges::any_of(members, [&](Entity each) { return has_pairs(storage_, storage_.locate(each)); });
    prepare_group_removal();
    if (had_pairs &&
        members.size() > 1) {  // The pairs have ended, so something else must hold the parked group together.
        Linked all;
        for (const Entity member : members.subspan(1)) all.members.push_back(member);
        add_without_hooks(entity, type_info<Linked>, &all);
    }
    copies_.clear();
    for (const Entity member : members) {
        const ArchetypeEdge& edge = storage_.archetypes().with(storage_.archetype_of(member), type_info<Parked>);
        copies_.push_back(storage_.move_as_new(edge, member, storage_.locate(member)));
    }
    // The members must find each other under their new ids. Other references are overwritten before anyone sees them.
    const auto renamed = [&](Entity old) { return group_->counterpart(old, copies_); };
    for (const Entity member : copies_) {
        if (!storage_.archetype_of(member).has_links) continue;
        for (const TypeInfo* type : type_list<Linked, Parent, Children>) {
            if (void* value = storage_.find(storage_.locate(member), *type)) remap(*type, value, renamed);
        }
    }
    const Entity parked = copies_.front();
    hooks_->flush_commands();
    return parked;
}

bool StructuralChanges::revive(Entity parked, Entity prefab, const TypeInfo& kept) {
    storage_.require_unfrozen("take an entity from its pool");
    require_parked(storage_, parked, "revive");
    storage_.require_alive(prefab, "instantiate");
    SHOAL_REQUIRE(storage_.archetype_of(parked).has(kept), "cannot revive entity ", parked.index, ":",
                  parked.generation, ": it was parked without ", kept.name);
    group_->collect(storage_, parked);
    copies_.assign(group_->members().begin(), group_->members().end());
    group_->collect(storage_, prefab);
    if (group_->members().size() != copies_.size()) return false;
    for (const Entity member : group_->members()) require_copyable(member);
    check_remappable(storage_, *group_, false);

    std::vector<PairCopy> pairs = copy_pairs(storage_, *group_, true);
    std::size_t done = 0;
    const ScopeGuard undo([&] {  // A copy threw, and half a group would still point into the prefab.
        if (done == copies_.size()) return;
        for (const Entity copy : copies_) storage_.erase(copy, storage_.locate(copy));
    });
    for (; done < copies_.size(); ++done)
        overwrite(copies_[done], group_->members()[done], done == 0 ? &kept : nullptr);
    finish_copies(pairs);
    hooks_->flush_commands();
    storage_.collect_garbage_if_due();
    return true;
}

Entity StructuralChanges::park_alone(Entity entity, const TypeInfo& kept) {
    storage_.require_unfrozen("give an entity back to its pool");
    const EntityLocation location = storage_.locate(entity);
    Archetype& from = storage_.archetype_at(location);
    if (!location || from.dead || from.has_links || from.has_hooks || has_cleanup_besides(from, &kept) ||
        (from.has_pairs && has_pairs(storage_, location)))
        return {};
    return storage_.move_as_new(storage_.archetypes().with(from, type_info<Parked>), entity, location);
}

bool StructuralChanges::revive_alone(Entity parked, Entity prefab, const TypeInfo& kept) {
    storage_.require_unfrozen("take an entity from its pool");
    const EntityLocation from = storage_.locate(parked);
    const EntityLocation origin = storage_.locate(prefab);
    Archetype& waiting = storage_.archetype_at(from);
    Archetype& pattern = storage_.archetype_at(origin);
    if (!from || !origin) return false;
    if (waiting.revival.prefab_id != pattern.id) plan_revival(waiting, pattern, kept);
    const Archetype* const loans = waiting.revival.edge.target;
    if (!loans || loans->has_hooks || !pattern.sparse_columns.empty()) return false;
    if (storage_.archetypes().to_instances(pattern).target->holds_entities && copies_need_remapping(prefab))
        return false;
    storage_.revive(waiting.revival, parked, from, origin);
    return true;
}

/// Only new values are needed if the entity came back with the components that it left with.
void StructuralChanges::plan_revival(Archetype& waiting, Archetype& prefab, const TypeInfo& kept) {
    ArchetypeGraph& archetypes = storage_.archetypes();
    Revival plan{prefab.id};
    if (waiting.has(type_info<Parked>) && !prefab.dead && !prefab.has_links && prefab.enableable_columns.empty()) {
        const ArchetypeEdge& edge = archetypes.without(waiting, type_info<Parked>);
        bool suits = edge.target == archetypes.with(*archetypes.to_instances(prefab).target, kept).target;
        for (const Column& column : waiting.arrays) {
            plan.prefab_columns.push_back(*column.type == kept ? nullptr : prefab.column_or_null(*column.type));
            suits = suits && (column.trivial || column.type->operations.assign);
        }
        if (suits) plan.edge = edge;
    }
    waiting.revival = std::move(plan);
}

void StructuralChanges::discard(Entity parked) {
    storage_.require_unfrozen("empty a pool");
    if (!storage_.locate(parked)) return;
    require_parked(storage_, parked, "discard");
    group_->collect(storage_, parked);
    for (const Entity member : group_->members()) storage_.erase(member, storage_.locate(member));
}

void StructuralChanges::overwrite(Entity entity, Entity source, const TypeInfo* kept) {
    Archetype& pattern = instance_archetype(source);
    for (const Column& column : pattern.arrays) {
        const TypeInfo& type = *column.type;
        const void* from = storage_.find(storage_.locate(source), type);
        void* to = storage_.find(storage_.locate(entity), type);
        if (to && column.trivial) {
            copy_bytes(to, from, column.stride);
        } else if (to && type.operations.assign) {
            type.operations.assign(to, from);
        } else {
            add_without_hooks(entity, type, ValueCopy(type, from).get());
        }
    }

    // The entity has every value now, so the move only sheds components that it gained on loan, and brings the tags and
    // shared values.
    Archetype& target = kept ? *storage_.archetypes().with(pattern, *kept).target : pattern;
    const ArchetypeEdge& edge = storage_.archetypes().between(storage_.archetype_of(entity), target);
    const EntityLocation location = storage_.move(edge, entity, storage_.locate(entity));
    const EntityLocation origin = storage_.locate(source);
    const ChunkHeader& header = storage_.chunk(origin.chunk());
    for (const Column& column : target.enableable_columns) {
        const bool on = Bit(header.bits(*header.archetype->layouts.find(*column.type)), origin.row()).get();
        Bit(storage_.chunk(location.chunk()).bits(column.layout), location.row()).set(on);
    }
    storage_.each_sparse_component(origin, [&](const TypeInfo& type, const void* value) {
        add_without_hooks(entity, type, ValueCopy(type, value).get());
    });
}

}  // namespace shoal::detail
