#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/entity.hpp>

// Finding the Entity fields of values, whether their types are reflected or not.
namespace shoal::detail {

/// A place in a value that holds an Entity, or may.
struct Reference {
    enum class Kind : std::uint8_t {
        field,
        /// A field that cannot be changed in place.
        key,
        /// Eight bytes of an opaque type, or of the fields that a partial type does not name.
        possible,
        /// The memory that an opaque value owns, if its type can be made from an Entity. It has no address.
        out_of_sight
    };

    Kind kind;
    Entity entity;
    void* address;

    bool is_certain() const { return kind == Kind::field || kind == Kind::key; }
    /// Only for a value that is not const.
    void set(Entity other) const;
};

/// Whether the reflected fields of a type include an Entity.
bool has_entity_field(const Schema& schema);

/// Whether a value of this type can have a Reference in it.
bool may_refer(const TypeInfo& type);

void each_reference(const TypeInfo& type, const void* value, FunctionRef<void(const Reference&)> visit);

/// Whether `wanted` holds for some Reference in the value.
bool refers_to(const TypeInfo& type, const void* value, FunctionRef<bool(const Reference&)> wanted);

/// Replaces each Entity field in the value with what `map` makes of it. If a key would change, a check fails.
void remap(const TypeInfo& type, void* value, FunctionRef<Entity(Entity)> map);

[[noreturn]] void fail_changed_key(const TypeInfo& type);

}  // namespace shoal::detail
