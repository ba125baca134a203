#pragma once

#include <shoal/app/app.hpp>
#include <shoal/physics/space.hpp>

#include "state.hpp"

namespace horde {

inline constexpr float player_height = 1.8F;

/// The feet and the eyes of a player at this Position.
inline vec3 feet_of(vec3 position) { return position - vec3(0, player_height / 2, 0); }
inline vec3 eyes_of(vec3 position) { return position + vec3(0, 0.65F, 0); }

/// Whether no scenery lies between two points.
bool is_in_sight(const shoal::Space& space, vec3 from, vec3 to);

/// Spawns the player of a seat at its post, with a first inventory.
Entity spawn_player(shoal::World& world, std::uint32_t seat);

/// The player of a seat, or a default handle.
Entity player_in(const shoal::World& world, std::uint32_t seat);
/// The players who are not down. Each has an Intent, a Position and a CharacterController.
std::vector<Entity> standing_players(const shoal::World& world);

/// Wounds a player, and knocks them away from a point. Just after a wound, no other counts.
void wound_player(shoal::World& world, Entity entity, float damage, vec3 from);

/// Adds the systems in which players run, jump, heal and help each other up.
void add_players(shoal::App& app);

}  // namespace horde
