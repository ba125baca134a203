#include "scene/saves/world_validation.hpp"

#include <shoal/container/detail/refusal.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>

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

/// Adds the children of an entity to `reached`. A child names one parent and one sibling before it, so no list can pass
/// through it twice.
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

void check_families(const World& world, std::span<const untyped::ArchetypeView> archetypes) {
    std::vector<Entity> reached;
    std::size_t relatives = 0;
    for (const untyped::ArchetypeView& archetype : archetypes) {
        if (!archetype.has(type_info<Parent>) && !archetype.has(type_info<Children>)) continue;
        relatives += archetype.size();
        each_entity_of(archetype, [&](Entity entity) {
            // One that has gone back to its pool has left its parent, but kept the component.
            const auto* parent = world.try_get<Parent>(entity);
            if (!parent || (!parent->entity && !archetype.alive())) reached.push_back(entity);
        });
    }
    for (std::size_t done = 0; done < reached.size(); ++done) check_children(world, reached[done], reached);
    if (reached.size() != relatives)
        refuse({"some entities have a parent that does not list them, or are their own ancestors"});
}

void check_remains(const untyped::ArchetypeView& archetype) {
    if (!archetype.has(type_info<Destroyed>)) return;
    for (const TypeInfo* type : archetype.types()) {
        if (type->kind == ComponentKind::cleanup || *type == type_info<Destroyed>) continue;
        refuse({"a destroyed entity still has ", short_name(*type), ", which is no cleanup component"});
    }
}

void check_values(const World& world, const untyped::ArchetypeView& archetype, const TypeRegistry& registry) {
    for (const TypeInfo* type : archetype.types()) {
        const TypeRegistration* const entry = registry.find(*type);
        if (!entry || !entry->validate) continue;
        const void* last = nullptr;
        each_entity_of(archetype, [&](Entity entity) {
            const void* const value = untyped::get(world, entity, entry->type);
            // A shared value may be a large mesh.
            if (std::exchange(last, value) == value && value && entry->validates_alone) return;
            const Status valid = untyped::validate(*entry, value, world, entity);
            if (!valid) refuse_entity(entity, {" has a wrong ", short_name(entry->type), ": ", valid.error().message});
        });
    }
}

}  // namespace

Status validate_world(const World& world, const TypeRegistry& registry) {
    return unless_refused({}, [&] {
        const std::vector<untyped::ArchetypeView> archetypes = untyped::archetypes(world);
        for (const untyped::ArchetypeView& archetype : archetypes) check_remains(archetype);
        check_families(world, archetypes);
        for (const untyped::ArchetypeView& archetype : archetypes) check_values(world, archetype, registry);
        for (const untyped::Singleton& singleton : untyped::singletons(world)) {
            const TypeRegistration* const entry = singleton.type->transient ? nullptr : registry.find(*singleton.type);
            const Status valid = entry ? untyped::validate(*entry, singleton.value, world, {}) : Status();
            if (!valid) refuse({"the singleton ", short_name(entry->type), " is wrong: ", valid.error().message});
        }
    });
}

}  // namespace shoal::detail
