#pragma once

#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/world.hpp>

// What must hold of a world that comes from outside, so that the engine can trust it as it does its own.
namespace shoal::detail {

/// Checks the families, the remains and every value. The error names the entity and the type.
Status validate_world(const World& world, const TypeRegistry& registry);

}  // namespace shoal::detail
