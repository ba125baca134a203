// What pools need: putting a group aside with its memory, and making it new again.

#include <shoal/core/detail/on_exit.hpp>
#include <shoal/ecs/detail/editor.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/group.hpp"
#include "ecs/hooks.hpp"
#include "ecs/references.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {
namespace {

bool has_cleanup_besides(const Archetype& archetype, const TypeInfo* allowed) {
    return archetype.has_cleanup && std::ranges::any_of(archetype.columns, [&](const Column& column) {
               return column.type->kind == ComponentKind::cleanup && !(allowed && *column.type == *allowed);
           });
}

}  // namespace

Entity Editor::park(Entity entity, const TypeInfo& kept) {
    storage_.require_unfrozen("give an entity back to its pool");
    const Place place = storage_.place_of(entity);
    if (Archetype& from = storage_.archetype_at(place); !from.related && !from.watched) {
        if (has_cleanup_besides(from, &kept)) return {};
        storage_.move(storage_.archetypes().with(from, type_info<Parked>), entity, place);
        return storage_.renew(entity);
    }

    group_->collect(storage_, entity);
    const std::span<const Entity> members = group_->members();
    for (const Entity member : members) {
        if (has_cleanup_besides(storage_.archetype_of(member), member == entity ? &kept : nullptr)) return {};
    }

    take_leave();
    copies_.clear();
    for (const Entity member : members) {
        store(member, type_info<Parked>, nullptr);
        copies_.push_back(storage_.renew(member));
    }
    // The members must find each other under their new ids. Other references are overwritten before anyone sees them.
    const auto renamed = [&](Entity old) { return group_->counterpart(old, copies_); };
    for (const Entity member : copies_) {
        if (!storage_.archetype_of(member).related) continue;
        for (const TypeInfo* type : type_list<Linked, Parent, Children>) {
            if (void* value = storage_.find(storage_.place_of(member), *type)) remap(*type, value, renamed);
        }
    }
    const Entity parked = copies_.front();
    hooks_->settle();
    return parked;
}

bool Editor::revive(Entity parked, Entity prefab, const TypeInfo& kept) {
    storage_.require_unfrozen("take an entity from its pool");
    if (revive_alone(parked, prefab, kept)) return true;
    group_->collect(storage_, parked);
    copies_.assign(group_->members().begin(), group_->members().end());
    group_->collect(storage_, prefab);
    if (group_->members().size() != copies_.size()) return false;
    for (const Entity member : group_->members()) require_copyable(member);
    check_remappable(storage_, *group_, false);

    std::size_t done = 0;
    const OnExit undo([&] {  // A copy threw, and half a group would still point into the prefab.
        if (done == copies_.size()) return;
        for (const Entity copy : copies_) storage_.erase(copy, storage_.place_of(copy));
    });
    for (; done < copies_.size(); ++done)
        overwrite(copies_[done], group_->members()[done], done == 0 ? &kept : nullptr);
    finish_copies();
    hooks_->settle();
    storage_.collect_garbage_if_due();
    return true;
}

/// The usual case: one entity that does not refer to itself, has no hooks, and came back with the components that it
/// left with.
bool Editor::revive_alone(Entity parked, Entity prefab, const TypeInfo& kept) {
    Archetypes& archetypes = storage_.archetypes();
    Archetype& waiting = storage_.archetype_of(parked);
    Archetype& pattern = pattern_of(prefab);
    if (pattern.watched || !pattern.switches.empty() || (pattern.refers && copies_need_remapping(prefab))) return false;
    const Route& route = archetypes.without(waiting, type_info<Parked>);
    if (route.target != archetypes.with(pattern, kept).target) return false;

    const Place from = storage_.place_of(prefab);
    const Place to = storage_.place_of(parked);
    for (const Column& column : pattern.arrays) {
        const TypeInfo& type = *column.type;
        if (!column.plain && !type.operations.assign) return false;
        void* const value = storage_.find(to, type);
        const void* const source = storage_.find(from, type);
        column.plain ? copy_bytes(value, source, column.stride) : type.operations.assign(value, source);
    }
    storage_.move(route, parked, to);
    return true;
}

void Editor::discard(Entity parked) {
    storage_.require_unfrozen("empty a pool");
    if (!storage_.place_of(parked)) return;
    group_->collect(storage_, parked);
    for (const Entity member : group_->members()) storage_.erase(member, storage_.place_of(member));
}

void Editor::overwrite(Entity entity, Entity source, const TypeInfo* kept) {
    Archetype& pattern = pattern_of(source);
    for (const Column& column : pattern.arrays) {
        const TypeInfo& type = *column.type;
        const void* from = storage_.find(storage_.place_of(source), type);
        void* to = storage_.find(storage_.place_of(entity), type);
        if (to && column.plain) {
            copy_bytes(to, from, column.stride);
        } else if (to && type.operations.assign) {
            type.operations.assign(to, from);
        } else {
            store(entity, type, ValueCopy(type, from).get());
        }
    }

    // It has every value now, so the move only sheds what it has gained, and brings the tags and shared values.
    Archetype& target = kept ? *storage_.archetypes().with(pattern, *kept).target : pattern;
    const Route& route = storage_.archetypes().between(storage_.archetype_of(entity), target);
    const Place place = storage_.move(route, entity, storage_.place_of(entity));
    const Place origin = storage_.place_of(source);
    const ChunkSlot& slot = storage_.chunk(origin.chunk());
    for (const Column& column : target.switches) {
        const bool on = Bit(slot.bits(*slot.archetype->sites.find(*column.type)), origin.row()).get();
        Bit(storage_.chunk(place.chunk()).bits(column.site), place.row()).set(on);
    }
}

}  // namespace shoal::detail
