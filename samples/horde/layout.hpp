#pragma once

// The plan of the level, in metres. The gate is in the south, towards +z, and the east is towards +x.

#include <shoal/math/bounds.hpp>

#include "state.hpp"

namespace horde {

/// The collision layers.
namespace layer {
inline constexpr std::uint32_t scenery = 1;
inline constexpr std::uint32_t prop = 2;
inline constexpr std::uint32_t player = 4;
inline constexpr std::uint32_t grenade = 8;
inline constexpr std::uint32_t pickup = 16;
/// The unseen wall round the field.
inline constexpr std::uint32_t fence = 32;
inline constexpr std::uint32_t corpse = 64;
}  // namespace layer

namespace layout {

/// Half the side of the field, and the radii of the ring in which the horde waits.
inline constexpr float field = 60;
inline constexpr float ring_inner = 38;
inline constexpr float ring_outer = 57;

/// How far the two faces of the curtain wall are from the middle.
inline constexpr float wall_inner = 16;
inline constexpr float wall_outer = 19.5F;
/// The height of the wall walk, and of the terrace on the hall.
inline constexpr float upstairs = 4;

/// The hall, with its walls.
inline constexpr shoal::Bounds hall{{-9, 0, -16}, {9, 3.6F, -6}};
/// The middle of the shut door, its size, and the place before it.
inline constexpr vec3 door{0, 1.5F, -6.5F};
inline constexpr vec3 door_size{3.2F, 3, 0.3F};
inline constexpr vec3 doorstep{0, 0, -5.2F};

/// The middle of the lift's floor when it is down, its size, and the places at which to get on and off.
inline constexpr vec3 lift{5.5F, 0.05F, -4.48F};
inline constexpr vec3 lift_size{3, 4.2F, 3};
inline constexpr vec3 lift_entry{5.5F, 0, -1.8F};
inline constexpr vec3 lift_exit{5.5F, upstairs, -7.5F};

/// Where each player starts, and where the computer keeps them.
inline constexpr vec3 posts[max_players] = {
    {0, upstairs, -6.9F}, {1, 0, 1}, {0, upstairs, 17.6F}, {17.5F, upstairs, -5}};

}  // namespace layout

inline constexpr vec3 up{0, 1, 0};

/// The level part of a vector, and back.
inline vec2 flat(vec3 v) { return {v.x, v.z}; }
inline vec3 level(vec2 v) { return {v.x, 0, v.y}; }

}  // namespace horde
