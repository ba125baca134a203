#include "scene/validation.hpp"

#include <algorithm>

#include "ecs/archetypes.hpp"
#include "scene/refusal.hpp"

namespace shoal::detail {
namespace {

[[noreturn]] void refuse_entity(Entity entity, std::initializer_list<Text> cause) {
    refuse({"entity ", entity.index, ":", entity.generation, concat(cause)});
}

void each_entity_of(const Storage& storage, const Archetype& archetype, FunctionRef<void(Entity)> visit) {
    storage.each_run(archetype, [&](const Run& run) {
        for (const Entity entity : run.entities()) visit(entity);
    });
}

/// Adds the children of an entity to `reached`. A child names one parent and one sibling before it, so no list can pass
/// through it twice.
void check_children(const Storage& storage, Entity parent, std::vector<Entity>& reached) {
    const auto* children = storage.find<const Children>(parent);
    if (!children) return;
    Entity previous;
    std::size_t count = 0;
    for (Entity child = children->first; child; ++count) {
        const auto* link = storage.find<const Parent>(child);
        if (!link || link->entity != parent || link->previous_sibling != previous ||
            storage.alive(child) != storage.alive(parent)) {
            refuse_entity(parent, {" has a child that does not belong to it"});
        }
        reached.push_back(child);
        previous = std::exchange(child, link->next_sibling);
    }
    if (count == 0 || count != children->count || previous != children->last)
        refuse_entity(parent, {" miscounts its children"});
}

void check_families(const Storage& storage, std::span<Archetype* const> archetypes) {
    std::vector<Entity> reached;
    std::size_t relatives = 0;
    for (const Archetype* archetype : archetypes) {
        if (!archetype->has(type_info<Parent>) && !archetype->has(type_info<Children>)) continue;
        relatives += archetype->size();
        each_entity_of(storage, *archetype, [&](Entity entity) {
            // One that has gone back to its pool has left its parent, but kept the component.
            const auto* parent = storage.find<const Parent>(entity);
            if (!parent || (!parent->entity && archetype->dead)) reached.push_back(entity);
        });
    }
    for (std::size_t done = 0; done < reached.size(); ++done) check_children(storage, reached[done], reached);
    if (reached.size() != relatives)
        refuse({"some entities have a parent that does not list them, or are their own ancestors"});
}

void check_remains(const Archetype& archetype) {
    if (!archetype.has(type_info<Destroyed>)) return;
    for (const Column& column : archetype.columns) {
        if (column.type->kind == ComponentKind::cleanup || *column.type == type_info<Destroyed>) continue;
        refuse({"a destroyed entity still has ", short_name(*column.type), ", which is no cleanup component"});
    }
}

void check_values(const World& world, const Archetype& archetype, const Catalog& catalog) {
    const Storage& storage = Inside::storage(world);
    for (const Column& column : archetype.columns) {
        const CatalogEntry* const entry = catalog.find(*column.type);
        if (!entry || !entry->validate) continue;
        const void* last = nullptr;
        each_entity_of(storage, archetype, [&](Entity entity) {
            const void* const value = storage.find(storage.place_of(entity), entry->type);
            // A shared value may be a large mesh.
            if (std::exchange(last, value) == value && value && entry->validates_alone) return;
            const Status valid = validate_value(*entry, value, world, entity);
            if (!valid) refuse_entity(entity, {" has a wrong ", short_name(entry->type), ": ", valid.error().message});
        });
    }
}

}  // namespace

bool is_kept_by_the_engine(const TypeInfo& type) {
    return type == type_info<Parent> || type == type_info<Children> || type == type_info<Destroyed> ||
           type.name.starts_with("shoal::detail::");
}

Status validate_value(const CatalogEntry& entry, const void* value, const World& world, Entity owner) {
    if (entry.type.operations.equal && !entry.type.operations.equal(value, value)) {
        return Error{"a shared value must equal itself, so it cannot hold a NaN"};
    }
    Status status;
    if (entry.validate) entry.validate(status, value, world, owner);
    return status;
}

Status validate_world(const World& world, const Catalog& catalog) {
    return unless_refused({}, [&] {
        const std::vector<Archetype*> archetypes = Inside::storage(world).archetypes().in_order();
        for (const Archetype* archetype : archetypes) check_remains(*archetype);
        check_families(Inside::storage(world), archetypes);
        for (const Archetype* archetype : archetypes) check_values(world, *archetype, catalog);
        for (const Singletons::Entry& singleton : Inside::singletons(world).entries()) {
            const CatalogEntry* const entry = singleton.type->transient ? nullptr : catalog.find(*singleton.type);
            const Status valid = entry ? validate_value(*entry, singleton.value, world, {}) : Status();
            if (!valid) refuse({"the singleton ", short_name(entry->type), " is wrong: ", valid.error().message});
        }
    });
}

}  // namespace shoal::detail
