#pragma once

#include <shoal/app.hpp>
#include <shoal/hexworld.hpp>

namespace microworld {

inline constexpr shoal::UprightBody player_body{.radius = 0.4F, .height = 1.8F};
inline constexpr float eye_height = 1.62F;

/// The input of one tick.
struct Controls {
    /// Whether somebody is at the controls. If not, the autopilot flies a straight course.
    bool manned = false;
    /// The movement to the right, up and forward, each from -1 to 1.
    shoal::vec3 move{0};
    /// This tick's turn of the head, to the left and up, in radians.
    shoal::vec2 turn{0};
    bool hurry = false;
    bool switch_flying = false;
    bool dig = false;
    bool place = false;
    /// The hotbar slot to select, or -1; and how many slots to scroll on from there.
    int slot = -1;
    int scroll = 0;
    /// Takes the fairies to their next speed.
    bool faster = false;
};
SHOAL_REFLECT(Controls, manned, move, turn, hurry, switch_flying, dig, place, slot, scroll, faster);

/// Component: the player, whose Position is that of the feet.
struct Player {
    /// The yaw, as the camera has it, and the pitch up from level, in radians.
    shoal::vec2 look{0};
    bool flying = false;
    shoal::Walker walker = {};
    int slot = 0;
    /// Seconds until a held button digs or places again.
    float busy = 0;

    /// The player's `look` after a turn, with the pitch clamped.
    shoal::vec2 turned(shoal::vec2 turn) const;
};
SHOAL_REFLECT(Player, look, flying, walker, slot, busy);

/// The unit vector that a yaw and a pitch point along.
shoal::vec3 look_direction(shoal::vec2 look);

/// The position of feet that stand on the ground of a column, under any roof of glass.
shoal::vec3 stand_on(const shoal::HexWorld& blocks, shoal::ivec3 column);

/// How far the mouse has turned the head since the last tick.
shoal::vec2 mouse_turn(const shoal::Input& input);

/// The hotbar: the kinds that can be placed, by slot.
std::vector<shoal::BlockKind> hotbar_kinds(const shoal::BlockKinds& kinds);

/// Picks the block under the crosshair, if it is in reach. From the air that may be water, and from the water it may
/// not.
shoal::BlockHit aim(const shoal::HexWorld& blocks, shoal::vec3 feet, shoal::vec2 look);

void add_player(shoal::App& app);
/// Spawns the player where the world's file last had them, or at the start. The HexWorld must be open.
void spawn_player(shoal::World& world);

}  // namespace microworld
