#pragma once

#include <shoal/container/file.hpp>
#include <shoal/core/function.hpp>
#include <shoal/core/value_array.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/scene/save.hpp>

#include <vector>

namespace shoal::detail {

/// Loads a save into `world`. An error is thrown as a Refusal, and the world is then unchanged.
LoadReport decode_world(const container::Unpacked& file, World& world, const LoadOptions& options);

/// Hands the external state in a save to the world's plugins, and leaves the world itself alone. It is for a save that
/// was written with `SaveScope::external_state`. An error is thrown as a Refusal.
void decode_external_state(const container::Unpacked& file, World& world, const LoadOptions& options);

/// Reads the singletons of a save whose types are `wanted`, and skips any that this program cannot read. Only a
/// malformed file throws a Refusal.
std::vector<ValueArray> decode_singletons(const container::Unpacked& file, const LoadOptions& options,
                                          FunctionRef<bool(const TypeInfo&)> wanted);

}  // namespace shoal::detail
