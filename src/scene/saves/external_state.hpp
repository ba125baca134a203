#pragma once

#include <shoal/core/value_array.hpp>
#include <shoal/ecs/world.hpp>

// The state that plugins keep outside a world. In a save it stands among the singletons. A fault is thrown as a
// Refusal.
namespace shoal::detail {

/// Whether a save would have any, if all of it were asked for.
bool has_external_state(World& world);

bool is_external_state(World& world, const TypeInfo& type);

/// One value for each type.
std::vector<ValueArray> save_external_state(World& world, bool even_with_own_file);

/// Gives each value to its plugin. If one of them refuses, those before it get back what they had.
void load_external_state(World& world, std::span<const ValueArray> values);

}  // namespace shoal::detail
