#pragma once

#include <shoal/core/type_registration.hpp>
#include <shoal/ecs/world.hpp>

/// What `World` does for C++ types, by `TypeInfo` and address. The rules are those of the typed calls: the same access
/// checks, hooks and change versions. What those refuse at compile time fails a check here.
namespace shoal::untyped {

// Entities.

/// Whether an entity has a row. Unlike `World::alive`, this is true for remains, and for those that wait in pools.
inline bool exists(const World& world, Entity entity) {
    return static_cast<bool>(detail::Inside::storage(world).place_of(entity));
}

/// Every entity's index is below this.
inline std::size_t index_count(const World& world) {
    return detail::Inside::storage(world).entities().records().size();
}

/// The entity that has this index now, or a default handle.
Entity entity_at(const World& world, std::uint32_t index);

// Components.

/// Whether only the world may add, change and remove components of this type, as it does with `Parent`.
bool is_managed(const TypeInfo& type);

/// Whether no person or file may write values of this type: it is managed, or one of the engine's private types.
bool is_engine_owned(const TypeInfo& type);

/// Whether one entity with all these components would fit in a chunk. To make one that does not fails a check.
bool fits_in_chunk(std::span<const TypeInfo* const> types);

/// An entity's component, or null if it has none. A tag has an address too, with nothing to read.
inline const void* get(const World& world, Entity entity, const TypeInfo& type) {
    const detail::Storage& storage = detail::Inside::storage(world);
    const detail::Place place = storage.place_of(entity);
    detail::check_use(storage, {&type, false}, &storage.archetype_at(place));
    return storage.find(place, type);
}

/// Like `get`, and it counts as a change. A shared or managed component cannot be written in place.
void* get_to_write(World& world, Entity entity, const TypeInfo& type);

/// Like `World::add`. It moves from `value`, which the caller still has to destroy.
void add(World& world, Entity entity, const TypeInfo& type, void* value);

/// Like `World::remove`.
bool remove(World& world, Entity entity, const TypeInfo& type);

/// Whether an entity has the component, and it is not switched off.
bool enabled(const World& world, Entity entity, const TypeInfo& type);

/// Switches an enableable component that the entity has.
void set_enabled(World& world, Entity entity, const TypeInfo& type, bool enabled);

// Singletons.

struct Singleton {
    const TypeInfo* type;
    const void* value;
};

/// All of a world's singletons, from the oldest to the newest.
std::vector<Singleton> singletons(const World& world);

/// Null if there is none.
const void* singleton(const World& world, const TypeInfo& type);
void* singleton_to_write(World& world, const TypeInfo& type);

/// Whether a singleton that exists has been handed out for writing since a `World::checkpoint`.
bool singleton_written_since(const World& world, const TypeInfo& type, Checkpoint moment);

/// Like `World::set_singleton`. It moves from `value`, which the caller still has to destroy.
void set_singleton(World& world, const TypeInfo& type, void* value);

/// Returns false if there was none.
bool remove_singleton(World& world, const TypeInfo& type);

// Values, in a world or not.

/// Ends the value at `target`, and moves `source` there.
void replace(const TypeInfo& type, void* target, void* source);

/// What the type's `shoal_validate` says of a value from outside, and for a shared type whether it equals itself.
/// `owner` is the default handle for a singleton.
Status validate(const TypeRegistration& type, const void* value, const World& world, Entity owner);

/// Whether the reflected fields of a type include an Entity, at any depth.
bool has_entity_field(const Schema& schema);

/// Replaces each Entity in a value with what `map` makes of it, as instantiating does.
void map_entities(const TypeInfo& type, void* value, FunctionRef<Entity(Entity)> map);

}  // namespace shoal::untyped
