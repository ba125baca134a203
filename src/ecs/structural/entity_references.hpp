#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/entity.hpp>

// Finds and remaps the Entity fields of component values, whether their types are reflected or not.
namespace shoal::detail {

/// A position in a component value that holds an Entity, or may hold one.
struct EntityReference {
    enum class Kind : std::uint8_t {
        field,
        /// An Entity that cannot be changed in place, such as the key of a map.
        key,
        /// Eight bytes that may be an Entity: part of an opaque type, or of the fields that a partial type does not
        /// name.
        possible,
        /// The heap memory of an opaque value whose type can be constructed from an Entity. Such a reference has no
        /// address.
        on_opaque_heap
    };

    Kind kind;
    Entity entity;
    void* address;

    bool is_certain() const { return kind == Kind::field || kind == Kind::key; }
    /// Overwrites the referenced Entity. The value that holds it must not be const.
    void set(Entity other) const;
};

/// Whether the reflected fields of a type include an Entity.
bool has_entity_field(const Schema& schema);

/// Whether a type, or one inside it, has fields that are not reflected.
bool is_partial(const Schema& schema);

/// Whether `each_reference` could find anything in a value of this type.
bool may_refer(const TypeInfo& type);

/// Calls `visit` for each position in a value that holds an Entity, or may hold one.
void each_reference(const TypeInfo& type, const void* value, FunctionRef<void(const EntityReference&)> visit);

/// Whether `wanted` holds for some EntityReference in the value.
bool refers_to(const TypeInfo& type, const void* value, FunctionRef<bool(const EntityReference&)> wanted);

/// Replaces each Entity field in the value with what `map` makes of it. If a key would change, a check fails.
void remap(const TypeInfo& type, void* value, FunctionRef<Entity(Entity)> map);

[[noreturn]] void fail_changed_key(const TypeInfo& type);

}  // namespace shoal::detail
