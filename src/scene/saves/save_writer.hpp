#pragma once

#include <shoal/ecs/world.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace shoal::detail {

/// What a save holds. External state is what plugins keep outside the world: see `RunHooks::add_state`.
enum class SaveScope : std::uint8_t {
    /// The world, and the external state that has no file of its own.
    world,
    /// The world, and all external state.
    everything,
    /// All external state, with an empty world.
    external_state
};

/// Serializes a world into the contents of a save, without the container. Throws a Refusal if the result could not be
/// loaded again.
std::string encode_world(World& world, std::string_view label, SaveScope scope);

}  // namespace shoal::detail
