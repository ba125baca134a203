#include "scene/saves/world_validation.hpp"

#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/function.hpp>
#include <shoal/ecs/untyped.hpp>

#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

namespace shoal::detail {
namespace {

[[noreturn]] void refuse_entity(Entity entity, std::initializer_list<Text> cause) {
    refuse({"entity ", entity.index, ":", entity.generation, concat(cause)});
}

void each_entity_of(const untyped::ArchetypeView& archetype, FunctionRef<void(Entity)> visit) {
    for (std::size_t chunk = 0; chunk < archetype.chunk_count(); ++chunk) {
        for (const Entity entity : archetype.chunk(chunk).entities()) visit(entity);
    }
}

/// Checks a parent's linked list of children, and adds them to `reached`. Each child must point back to the sibling
/// before it, so the walk cannot loop.
void check_children(const World& world, Entity parent, std::vector<Entity>& reached) {
    const auto* children = world.try_get<Children>(parent);
    if (!children) return;
    Entity previous;
    std::size_t count = 0;
    for (Entity child = children->first; child; ++count) {
        const auto* link = world.try_get<Parent>(child);
        if (!link || link->entity != parent || link->previous_sibling != previous ||
            world.alive(child) != world.alive(parent)) {
            refuse_entity(parent, {" has a child that does not belong to it"});
        }
        reached.push_back(child);
        previous = std::exchange(child, link->next_sibling);
    }
    if (count == 0 || count != children->count || previous != children->last)
        refuse_entity(parent, {" miscounts its children"});
}

/// Walks the hierarchy down from its roots. An entity that is not reached is missing from a list, or lies on a cycle.
void check_hierarchy(const World& world, std::span<const untyped::ArchetypeView> archetypes) {
    std::vector<Entity> reached;
    std::size_t in_hierarchy = 0;
    for (const untyped::ArchetypeView& archetype : archetypes) {
        if (!archetype.has(type_info<Parent>) && !archetype.has(type_info<Children>)) continue;
        in_hierarchy += archetype.size();
        each_entity_of(archetype, [&](Entity entity) {
            // An entity that has gone back to its pool is a root too: it keeps its Parent component, but has no parent.
            const auto* parent = world.try_get<Parent>(entity);
            if (!parent || (!parent->entity && !archetype.alive())) reached.push_back(entity);
        });
    }
    for (std::size_t done = 0; done < reached.size(); ++done) check_children(world, reached[done], reached);
    if (reached.size() != in_hierarchy)
        refuse({"some entities have a parent that does not list them, or are their own ancestors"});
}

void check_destroyed(const untyped::ArchetypeView& archetype) {
    if (!archetype.has(type_info<Destroyed>)) return;
    for (const TypeInfo* type : archetype.types()) {
        if (type->kind == ComponentKind::cleanup || *type == type_info<Destroyed>) continue;
        refuse({"a destroyed entity still has ", short_name(*type), ", which is no cleanup component"});
    }
}

void check_values(const World& world, const untyped::ArchetypeView& archetype, const TypeRegistry& registry) {
    for (const TypeInfo* type : archetype.types()) {
        const TypeRegistration* const registration = registry.find(*type);
        if (!registration || !registration->validate) continue;
        const void* last = nullptr;
        each_entity_of(archetype, [&](Entity entity) {
            const void* const value = untyped::get(world, entity, registration->type);
            // A shared value may be a large mesh, so it is validated only once if its validator ignores the entity.
            if (std::exchange(last, value) == value && value && registration->validates_alone) return;
            const Status valid = untyped::validate(*registration, value, world, entity);
            if (!valid)
                refuse_entity(entity, {" has a wrong ", short_name(registration->type), ": ", valid.error().message});
        });
    }
}

void check_sparse_values(const World& world, const TypeInfo& type, const TypeRegistry& registry) {
    const TypeRegistration* const registration = registry.find(type);
    if (!registration || !registration->validate) return;
    untyped::each_entry(world, type, [&](const untyped::Entry& entry) {
        const Status valid = untyped::validate(*registration, entry.value, world, entry.entity);
        if (!valid) refuse_entity(entry.entity, {" has a wrong ", short_name(type), ": ", valid.error().message});
    });
}

}  // namespace

Status validate_world(const World& world, const TypeRegistry& registry) {
    return unless_refused({}, [&] {
        const std::vector<untyped::ArchetypeView> archetypes = untyped::archetypes(world);
        for (const untyped::ArchetypeView& archetype : archetypes) check_destroyed(archetype);
        check_hierarchy(world, archetypes);
        for (const untyped::ArchetypeView& archetype : archetypes) check_values(world, archetype, registry);
        for (const TypeInfo* type : untyped::sparse_types(world)) check_sparse_values(world, *type, registry);
        for (const untyped::Singleton& singleton : untyped::singletons(world)) {
            const TypeRegistration* const registration =
                singleton.type->transient ? nullptr : registry.find(*singleton.type);
            const Status valid = registration ? untyped::validate(*registration, singleton.value, world, {}) : Status();
            if (!valid)
                refuse({"the singleton ", short_name(registration->type), " is wrong: ", valid.error().message});
        }
    });
}

}  // namespace shoal::detail
