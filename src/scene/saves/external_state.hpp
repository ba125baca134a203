#pragma once

#include <shoal/core/value_array.hpp>
#include <shoal/ecs/world.hpp>

#include <span>
#include <vector>

// External state is what plugins keep outside the world and register with `RunHooks::add_state`. A save stores it in
// its list of singletons.
namespace shoal::detail {

/// Whether any plugin has external state that can be saved, counting state that has a file of its own.
bool has_external_state(World& world);

/// Whether a plugin has registered `type` as external state.
bool is_external_state(World& world, const TypeInfo& type);

/// Asks the plugins for their external state, and returns one value for each type. State that has a file of its own is
/// left out unless `even_with_own_file` is set.
std::vector<ValueArray> save_external_state(World& world, bool even_with_own_file);

/// Hands each value of external state to its plugin. If a plugin returns an error, the earlier plugins are rolled back,
/// and the error is thrown as a Refusal.
void load_external_state(World& world, std::span<const ValueArray> values);

}  // namespace shoal::detail
