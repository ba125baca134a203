#pragma once

#include <shoal/ecs/world.hpp>

#include "core/catalog.hpp"

// What must hold of a world that comes from outside, so that the engine can trust it as it does its own.
namespace shoal::detail {

/// Whether no scene or person may write its values.
bool is_kept_by_the_engine(const TypeInfo& type);

/// What the type's `shoal_validate` says, if it has one, and whether a shared value can be shared.
Status validate_value(const CatalogEntry& entry, const void* value, const World& world, Entity owner);

/// Checks the families, the remains and every value. The error names the entity and the type.
Status validate_world(const World& world, const Catalog& catalog);

}  // namespace shoal::detail
