#pragma once

#include <shoal/ecs.hpp>

#include "whales/state.hpp"

namespace whales {

/// The sea bed repeats in squares of this side.
inline constexpr float tile_size = 128;
/// Each tile of the sea bed has this many quads along a side.
inline constexpr std::uint32_t tile_squares = 32;
/// No part of the sea bed is higher than this y, but for its rocks.
inline constexpr float highest_bed = -27;

float bed_height(vec2 point);

/// Lays tiles and rocks, as far beyond `extent` as one can see.
void spawn_seabed(shoal::World& world, float extent);

}  // namespace whales
