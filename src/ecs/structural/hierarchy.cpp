// The structural changes of the hierarchy: linking parents and children, and enabling or disabling a whole group.

#include <shoal/ecs/detail/structural_changes.hpp>

#include "ecs/relations/pair_index.hpp"
#include "ecs/structural/entity_group.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {
namespace {

Entity parent_of(const Storage& storage, Entity child) {
    const auto* parent = storage.find<const Parent>(child);
    return parent ? parent->entity : Entity{};
}

/// Whether `entity` is `ancestor` or lies below it. The search climbs from `entity`, and meanwhile steps through the
/// descendants of `ancestor`. Whichever walk ends first gives the answer, so a deep chain is quick to build from either
/// end.
bool is_within(const Storage& storage, Entity entity, Entity ancestor) {
    for (Entity below = ancestor; entity; entity = parent_of(storage, entity)) {
        if (entity == ancestor) return true;
        if (const auto* children = storage.find<const Children>(below)) {
            below = children->first;
            continue;
        }
        while (below != ancestor && !storage.find<const Parent>(below)->next_sibling) below = parent_of(storage, below);
        if (below == ancestor) return false;  // The subtree is too small to hold `entity` at this depth.
        below = storage.find<const Parent>(below)->next_sibling;
    }
    return false;
}

}  // namespace

Status StructuralChanges::set_parent(Entity child, Entity parent) {
    storage_.require_unfrozen("set a parent");
    storage_.require_alive(child, "set the parent of a child");
    if (parent) storage_.require_alive(parent, "give a child to a parent");
    if (parent_of(storage_, child) == parent) return {};
    if (is_within(storage_, parent, child)) {
        return Error{concat({"entity ", child.index, ":", child.generation, " cannot be a child of ", parent.index, ":",
                             parent.generation, ", since it would be its own ancestor"})};
    }

    hooks_->call(HookEvent::removing, child, type_info<Parent>);
    unlink_child(child);
    if (parent) {
        const bool is_first = !storage_.archetype_of(parent).has(type_info<Children>);
        link_child(child, parent);
        if (is_first) hooks_->call(HookEvent::added, parent, type_info<Children>);
        hooks_->call(HookEvent::added, child, type_info<Parent>);
    } else {
        remove_without_hooks(child, type_info<Parent>);
    }
    hooks_->flush_commands();
    return {};
}

void StructuralChanges::link_child(Entity child, Entity parent) {
    const auto* siblings = storage_.find<const Children>(parent);
    Children children = siblings ? Children{siblings->first, child, siblings->count + 1} : Children{child, child, 1};
    Parent own{parent, siblings ? siblings->last : Entity{}};
    add_without_hooks(child, type_info<Parent>, &own);
    add_without_hooks(parent, type_info<Children>, &children);
    if (own.previous_sibling) storage_.find<Parent>(own.previous_sibling)->next_sibling = child;
}

void StructuralChanges::unlink_child(Entity child) {
    const Entity parent = parent_of(storage_, child);
    if (!parent) return;
    if (storage_.find<const Children>(parent)->count == 1) {
        remove_with_hooks(parent, type_info<Children>);
    } else {
        const auto [unused, previous, next] = *storage_.find<const Parent>(child);
        Children& children = *storage_.find<Children>(parent);
        (previous ? storage_.find<Parent>(previous)->next_sibling : children.first) = next;
        (next ? storage_.find<Parent>(next)->previous_sibling : children.last) = previous;
        --children.count;
    }
    *storage_.find<Parent>(child) = {};
}

void StructuralChanges::prepare_group_removal() {
    for (const Entity member : group_->members()) {
        call_unrelate_hooks(member);
        hooks_->call(HookEvent::removing, member, Hooks::Scope::all_but_cleanup);
    }
    for (const Entity member : group_->members()) {
        if (storage_.archetype_of(member).has_pairs) unlink_all_pairs(storage_, member);
        if (!group_->contains(parent_of(storage_, member))) unlink_child(member);
    }
}

void StructuralChanges::set_enabled(Entity entity, bool enabled) {
    const char* const action = enabled ? "enable an entity" : "disable an entity";
    storage_.require_unfrozen(action);
    storage_.require_alive(entity, action);
    group_->collect(storage_, entity);
    for (const Entity member : group_->members()) {
        if (enabled) {
            remove_with_hooks(member, type_info<Disabled>);
        } else if (!storage_.archetype_of(member).has(type_info<Disabled>)) {
            add_with_hooks(member, type_info<Disabled>, nullptr);
        }
    }
    hooks_->flush_commands();
}

}  // namespace shoal::detail
