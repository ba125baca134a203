#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/entity.hpp>

// Finding the Entity fields of reflected values.
namespace shoal::detail {

/// Whether a value of this type can have an Entity in it.
bool may_refer(const Schema& schema);

/// Whether `wanted` holds for some Entity in the value.
bool refers_to(const Schema& schema, const void* value, FunctionRef<bool(Entity)> wanted);

/// Replaces each Entity in the value with what `map` makes of it.
void remap(const Schema& schema, void* value, FunctionRef<Entity(Entity)> map);

}  // namespace shoal::detail
