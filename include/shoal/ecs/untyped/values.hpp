#pragma once

#include <shoal/core/type_registration.hpp>
#include <shoal/ecs/world.hpp>

/// What `World` does for C++ types, by `TypeInfo` and address. The rules are those of the typed calls: the same access
/// checks, hooks and change versions. What those refuse at compile time fails a check here.
namespace shoal::untyped {

// Entities.

/// Whether an entity has a row. Unlike `World::alive`, this is true for remains, and for entities that wait in pools.
inline bool exists(const World& world, Entity entity) {
    return static_cast<bool>(detail::WorldInternals::storage(world).locate(entity));
}

/// The size of the entity table: every entity's index is below this number.
inline std::size_t index_count(const World& world) {
    return detail::WorldInternals::storage(world).entities().records().size();
}

/// The entity that has this index now, or a default handle.
Entity entity_at(const World& world, std::uint32_t index);

// Components and pairs. Each function that takes a `target` serves both: for a relation it acts on the pair of the
// entity and that target, and for any other kind the target must be the default handle.

/// One value that an entity has: a component of any kind, or a pair of which it is the source.
struct Entry {
    const TypeInfo* type;
    Entity entity;
    /// The default handle, unless the type is a relation.
    Entity target;
    const void* value;
    /// For a pair, a number that is greater the later it was related. Only the order of such numbers is state.
    std::uint64_t serial = 0;
};

/// Whether a type can be a component at all. The error says why not. Ask this of a type that a file or a user has
/// named.
Status check_component(const TypeInfo& type);

/// Whether only the world may add, change and remove components of this type, as it does with `Parent`.
bool is_managed(const TypeInfo& type);

/// Whether no person or file may write values of this type: it is managed, or one of the engine's private types.
bool is_engine_owned(const TypeInfo& type);

/// Whether one entity with all these components would be within the limit of 16 KiB. Making a larger one fails a check.
bool fits_in_chunk(std::span<const TypeInfo* const> types);

/// An entity's component, or null if the entity is dead or has none. A tag has an address too, with nothing to read.
/// The address lasts until the next structural change.
inline const void* get(const World& world, Entity entity, const TypeInfo& type, Entity target = {}) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    const detail::EntityLocation location = storage.locate(entity);
    detail::check_use(storage, {&type, false}, &storage.archetype_at(location));
    return target ? detail::find_pair(storage, entity, type, target, false) : storage.find(location, type);
}

/// Like `get`, for writing: the call counts as a change. Fails a check for a shared or managed component, which cannot
/// be written in place.
void* get_to_write(World& world, Entity entity, const TypeInfo& type, Entity target = {});

/// Gives a living entity a component, or replaces its value, as `World::add` and `World::relate` do. `value` is moved
/// from, and the caller still has to destroy it. It may lie in the world itself, and may be null for a tag.
void add(World& world, Entity entity, const TypeInfo& type, void* value, Entity target = {});

/// Removes a component, as `World::remove` and `World::unrelate` do. Returns false if the entity is dead or has none.
bool remove(World& world, Entity entity, const TypeInfo& type, Entity target = {});

/// Like `World::targets` and `World::sources`. Both are empty for a type that is no relation.
RelatedEntities targets(const World& world, Entity source, const TypeInfo& relation);
RelatedEntities sources(const World& world, Entity target, const TypeInfo& relation);

/// Makes a pair the last among its source's targets and its target's sources, as if it had just been related. No hook
/// is called. Does nothing if there is no such pair.
void move_to_back(World& world, Entity source, const TypeInfo& relation, Entity target);

/// Visits all that an entity has: its components in no fixed order, then its pairs by relation in the order of
/// relating. Meanwhile, a structural change fails a check.
void each_entry(const World& world, Entity entity, FunctionRef<void(const Entry&)> visit);

/// The sparse components and relations of which the world has ever had a value, sorted by name. No archetype lists
/// them.
std::vector<const TypeInfo*> sparse_types(const World& world);

/// Visits every value of one of the `sparse_types`, a symmetric pair once. To `add` them in this order gives each
/// entity its targets and sources in their present order. Meanwhile, a structural change fails a check.
void each_entry(const World& world, const TypeInfo& type, FunctionRef<void(const Entry&)> visit);

/// Whether an entity has the component, or any pair of the relation, and the component is not switched off.
bool enabled(const World& world, Entity entity, const TypeInfo& type);

/// Switches an enableable component that the entity has.
void set_enabled(World& world, Entity entity, const TypeInfo& type, bool enabled);

// Singletons.

/// One singleton of a world, for reading.
struct Singleton {
    const TypeInfo* type;
    const void* value;
};

/// All of a world's singletons, from the oldest to the newest, the engine's own too. In a system, the call counts as
/// reading each.
std::vector<Singleton> singletons(const World& world);

/// The singleton of a type, or null if there is none.
const void* singleton(const World& world, const TypeInfo& type);
/// Like `singleton`, for writing: the call counts as a change. This and the calls that set and remove a singleton fail
/// a check for the engine's queues of events.
void* singleton_to_write(World& world, const TypeInfo& type);

/// Whether a singleton has been set or handed out for writing since a `World::checkpoint`. Fails a check if there is
/// none.
bool singleton_written_since(const World& world, const TypeInfo& type, Checkpoint moment);

/// Adds a singleton, or replaces its value, as `World::set_singleton` does. `value` is moved from, and the caller still
/// has to destroy it. It may be null for a tag.
void set_singleton(World& world, const TypeInfo& type, void* value);

/// Removes a singleton, which is a structural change. Returns false if there was none.
bool remove_singleton(World& world, const TypeInfo& type);

// Values, in a world or not.

/// Destroys the value at `target`, and move-constructs one there from `source`. Does nothing if both are the same
/// address.
void replace(const TypeInfo& type, void* target, void* source);

/// Validates a value from outside the program: returns the error of the type's `shoal_validate`, or one for a shared
/// value that does not equal itself. `owner` is the entity that has the value, or the default handle for a singleton.
Status validate(const TypeRegistration& type, const void* value, const World& world, Entity owner);

/// Whether the reflected fields of a type include an Entity, at any depth.
bool has_entity_field(const Schema& schema);

/// Replaces each Entity field in a value with what `map` makes of it, as instantiating does. Fails a check if the key
/// of a set or a map would change.
void map_entities(const TypeInfo& type, void* value, FunctionRef<Entity(Entity)> map);

}  // namespace shoal::untyped
