#pragma once

#include <shoal/app.hpp>
#include <shoal/hexworld.hpp>

namespace microworld {

inline constexpr shoal::UprightBody player_body{.radius = 0.4F, .height = 1.8F};
inline constexpr float eye_height = 1.62F;

/// The input of one tick.
struct Controls {
    /// If not, the player flies a straight course.
    bool manned = false;
    /// Right, up and forward.
    shoal::vec3 move{0};
    /// Left and up, in radians.
    shoal::vec2 turn{0};
    bool hurry = false;
    bool switch_flying = false;
    bool dig = false;
    bool place = false;
    /// The slot to take in hand, or -1; and how many further to go.
    int slot = -1;
    int scroll = 0;
    /// Takes the fairies to their next speed.
    bool faster = false;
};
SHOAL_REFLECT(Controls, manned, move, turn, hurry, switch_flying, dig, place, slot, scroll, faster);

/// Its Position is that of its feet.
struct Player {
    /// As the camera's yaw, and up from level.
    shoal::vec2 look{0};
    bool flying = false;
    shoal::Walker walker = {};
    int slot = 0;
    /// Seconds until a held button digs or places again.
    float busy = 0;

    /// Where it would look after this turn.
    shoal::vec2 turned(shoal::vec2 turn) const;
};
SHOAL_REFLECT(Player, look, flying, walker, slot, busy);

/// Of length 1.
shoal::vec3 way_of(shoal::vec2 look);

/// On the ground of a column, under any roof of glass.
shoal::vec3 stand_on(const shoal::HexWorld& blocks, shoal::ivec3 column);

/// How far the mouse has turned the head since the last tick.
shoal::vec2 mouse_turn(const shoal::Input& input);

/// The kinds that can be placed, by slot.
std::vector<shoal::BlockKind> palette(const shoal::BlockKinds& kinds);

/// The block that is in reach and in view. From the air that may be water, and from the water it may not.
shoal::BlockHit aim(const shoal::HexWorld& blocks, shoal::vec3 feet, shoal::vec2 look);

void add_player(shoal::App& app);
/// The world must be open.
void spawn_player(shoal::World& world);

}  // namespace microworld
