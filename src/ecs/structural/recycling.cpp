// The structural changes behind entity pools: parking a group with its memory, and reviving it as a new instance.

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/ecs/detail/structural_changes.hpp>

#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_group.hpp"
#include "ecs/structural/entity_references.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {
namespace {

bool has_cleanup_besides(const Archetype& archetype, const TypeInfo* allowed) {
    return archetype.has_cleanup && std::ranges::any_of(archetype.columns, [&](const Column& column) {
               return column.type->kind == ComponentKind::cleanup && !(allowed && *column.type == *allowed);
           });
}

void require_parked(const Storage& storage, Entity entity, const char* action) {
    SHOAL_REQUIRE(storage.archetype_of(entity).has(type_info<Parked>), "cannot ", action, " entity ", entity.index, ":",
                  entity.generation, ": it is not parked");
}

}  // namespace

Entity StructuralChanges::park(Entity entity, const TypeInfo& kept) {
    storage_.require_unfrozen("give an entity back to its pool");
    const EntityLocation location = storage_.require_alive(entity, "park an entity");
    if (Archetype& from = storage_.archetype_at(location); !from.has_relations && !from.has_hooks) {
        if (has_cleanup_besides(from, &kept)) return {};
        storage_.move(storage_.archetypes().with(from, type_info<Parked>), entity, location);
        return storage_.reassign_id(entity);
    }

    group_->collect(storage_, entity);
    const std::span<const Entity> members = group_->members();
    for (const Entity member : members) {
        if (has_cleanup_besides(storage_.archetype_of(member), member == entity ? &kept : nullptr)) return {};
    }

    prepare_group_removal();
    copies_.clear();
    for (const Entity member : members) {
        add_without_hooks(member, type_info<Parked>, nullptr);
        copies_.push_back(storage_.reassign_id(member));
    }
    // The members must find each other under their new ids. Other references are overwritten before anyone sees them.
    const auto renamed = [&](Entity old) { return group_->counterpart(old, copies_); };
    for (const Entity member : copies_) {
        if (!storage_.archetype_of(member).has_relations) continue;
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
    if (revive_single(parked, prefab, kept)) return true;
    SHOAL_REQUIRE(storage_.archetype_of(parked).has(kept), "cannot revive entity ", parked.index, ":",
                  parked.generation, ": it was parked without ", kept.name);
    group_->collect(storage_, parked);
    copies_.assign(group_->members().begin(), group_->members().end());
    group_->collect(storage_, prefab);
    if (group_->members().size() != copies_.size()) return false;
    for (const Entity member : group_->members()) require_copyable(member);
    check_remappable(storage_, *group_, false);

    std::size_t done = 0;
    const ScopeGuard undo([&] {  // A copy threw, and half a group would still point into the prefab.
        if (done == copies_.size()) return;
        for (const Entity copy : copies_) storage_.erase(copy, storage_.locate(copy));
    });
    for (; done < copies_.size(); ++done)
        overwrite(copies_[done], group_->members()[done], done == 0 ? &kept : nullptr);
    finish_copies();
    hooks_->flush_commands();
    storage_.collect_garbage_if_due();
    return true;
}

/// The fast path of `revive`, for one entity that does not refer to itself, has no hooks, and came back with the
/// components that it left with. Returns false if the entity needs the general path.
bool StructuralChanges::revive_single(Entity parked, Entity prefab, const TypeInfo& kept) {
    ArchetypeGraph& archetypes = storage_.archetypes();
    Archetype& waiting = storage_.archetype_of(parked);
    Archetype& pattern = instance_archetype(prefab);
    if (pattern.has_hooks || !pattern.enableable_columns.empty() ||
        (pattern.holds_entities && copies_need_remapping(prefab)))
        return false;
    const ArchetypeEdge& edge = archetypes.without(waiting, type_info<Parked>);
    if (edge.target != archetypes.with(pattern, kept).target) return false;

    const EntityLocation from = storage_.locate(prefab);
    const EntityLocation to = storage_.locate(parked);
    for (const Column& column : pattern.arrays) {
        const TypeInfo& type = *column.type;
        if (!column.trivial && !type.operations.assign) return false;
        void* const value = storage_.find(to, type);
        const void* const source = storage_.find(from, type);
        column.trivial ? copy_bytes(value, source, column.stride) : type.operations.assign(value, source);
    }
    storage_.move(edge, parked, to);
    return true;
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
}

}  // namespace shoal::detail
