#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// The time between two waves, and the longest that a wave holds up the next, which a warlord doubles.
inline constexpr float respite_time = 8;
inline constexpr float longest_assault = 75;
/// The first wave in which the whole horde charges.
inline constexpr std::uint32_t full_wave = 7;

/// The side of the keep on which a wave is thickest.
struct Side {
    std::string_view name;
    vec2 outward;
};

const Side& side_of(std::uint32_t wave);
/// What multiplies the enemies' blows. It is 1 up to the full wave, and then grows, as do their health and speed.
float fury_of(std::uint32_t wave);
float assault_time(std::uint32_t wave);

/// Clears the last game away, and spawns the players, the supplies and the horde of a new one.
void begin_game(shoal::World& world);

/// Adds the system that keeps the lobby, sends the waves, replaces the dead, and ends and restarts games.
void add_waves(shoal::App& app);

}  // namespace horde
