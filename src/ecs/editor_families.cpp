// Parents and children, and what else concerns a living group as a whole.

#include <shoal/ecs/detail/editor.hpp>

#include "ecs/group.hpp"
#include "ecs/hooks.hpp"

namespace shoal::detail {
namespace {

Entity parent_of(const Storage& storage, Entity child) {
    const auto* parent = storage.find<const Parent>(child);
    return parent ? parent->entity : Entity{};
}

/// Climbs from `entity`, and meanwhile steps through what lies below `ancestor`. Either walk ending gives the answer,
/// so a deep chain is quick to build from either end.
bool is_within(const Storage& storage, Entity entity, Entity ancestor) {
    for (Entity below = ancestor; entity; entity = parent_of(storage, entity)) {
        if (entity == ancestor) return true;
        if (const auto* children = storage.find<const Children>(below)) {
            below = children->first;
            continue;
        }
        while (below != ancestor && !storage.find<const Parent>(below)->next_sibling) below = parent_of(storage, below);
        if (below == ancestor) return false;  // It has fewer descendants than `entity` would have to climb past.
        below = storage.find<const Parent>(below)->next_sibling;
    }
    return false;
}

}  // namespace

Status Editor::set_parent(Entity child, Entity parent) {
    storage_.require_unfrozen("set a parent");
    storage_.require_alive(child, "set the parent of a child");
    if (parent) storage_.require_alive(parent, "give a child to a parent");
    if (parent_of(storage_, child) == parent) return {};
    if (is_within(storage_, parent, child)) {
        return Error{concat({"entity ", child.index, ":", child.generation, " cannot be a child of ", parent.index, ":",
                             parent.generation, ", since it would be its own ancestor"})};
    }

    hooks_->call(Moment::removing, child, type_info<Parent>);
    unlink(child);
    if (parent) {
        const bool is_first = !storage_.archetype_of(parent).has(type_info<Children>);
        link(child, parent);
        if (is_first) hooks_->call(Moment::added, parent, type_info<Children>);
        hooks_->call(Moment::added, child, type_info<Parent>);
    } else {
        drop(child, type_info<Parent>);
    }
    hooks_->settle();
    return {};
}

void Editor::link(Entity child, Entity parent) {
    const auto* siblings = storage_.find<const Children>(parent);
    Children family = siblings ? Children{siblings->first, child, siblings->count + 1} : Children{child, child, 1};
    Parent own{parent, siblings ? siblings->last : Entity{}};
    store(child, type_info<Parent>, &own);
    store(parent, type_info<Children>, &family);
    if (own.previous_sibling) storage_.find<Parent>(own.previous_sibling)->next_sibling = child;
}

void Editor::unlink(Entity child) {
    const Entity parent = parent_of(storage_, child);
    if (!parent) return;
    if (storage_.find<const Children>(parent)->count == 1) {
        take_away(parent, type_info<Children>);
    } else {
        const auto [unused, previous, next] = *storage_.find<const Parent>(child);
        Children& family = *storage_.find<Children>(parent);
        (previous ? storage_.find<Parent>(previous)->next_sibling : family.first) = next;
        (next ? storage_.find<Parent>(next)->previous_sibling : family.last) = previous;
        --family.count;
    }
    *storage_.find<Parent>(child) = {};
}

void Editor::take_leave() {
    for (const Entity member : group_->members()) hooks_->call(Moment::removing, member, Hooks::Scope::all_but_cleanup);
    for (const Entity member : group_->members()) {
        if (!group_->contains(parent_of(storage_, member))) unlink(member);
    }
}

void Editor::set_enabled(Entity entity, bool enabled) {
    const char* const action = enabled ? "enable an entity" : "disable an entity";
    storage_.require_unfrozen(action);
    storage_.require_alive(entity, action);
    group_->collect(storage_, entity);
    for (const Entity member : group_->members()) {
        if (enabled) {
            take_away(member, type_info<Disabled>);
        } else if (!storage_.archetype_of(member).has(type_info<Disabled>)) {
            put(member, type_info<Disabled>, nullptr);
        }
    }
    hooks_->settle();
}

}  // namespace shoal::detail
