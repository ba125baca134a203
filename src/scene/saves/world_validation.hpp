#pragma once

#include <shoal/core/result.hpp>
#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/world.hpp>

namespace shoal::detail {

/// Checks the invariants that the engine relies on, for a world that is being saved or loaded: parents and children
/// agree, destroyed entities have only cleanup components, and each value passes its `shoal_validate`. The error names
/// the entity or the type where it can.
Status validate_world(const World& world, const TypeRegistry& registry);

}  // namespace shoal::detail
