#pragma once

#include <shoal/gym/game_task.hpp>

#include "danmaku/state.hpp"

// Danmaku as a task for reinforcement learning.
namespace danmaku {

/// A bullet, an enemy or a gem, as seen from the ship. An unused one is all zeros.
struct Sighting {
    bool present = false;
    vec2 offset{0};
    /// In units a second.
    vec2 velocity{0};
    float radius = 0;
};
SHOAL_REFLECT(Sighting, present, offset, velocity, radius);

struct Observation {
    vec2 place{0};
    int lives = 0;
    int bombs = 0;
    int guns = 0;
    /// The seconds for which nothing can hit the ship.
    float shield = 0;
    /// Whether the ship has just been hit, so that only a bomb can save it.
    bool doomed = false;
    /// Each list has the nearest first.
    std::array<Sighting, 24> bullets{};
    std::array<Sighting, 4> enemies{};
    std::array<Sighting, 2> gems{};
};
SHOAL_REFLECT(Observation, place, lives, bombs, guns, shield, doomed, bullets, enemies, gems);

/// The keys that an agent holds.
struct Keys {
    /// From -1 to 1.
    int right = 0;
    int up = 0;
    bool fire = false;
    bool slow = false;
    bool bomb = false;
};
SHOAL_REFLECT(Keys, right, up, fire, slow, bomb);

/// One game, until it is lost or won. 1,000 points earn 1, and a life is worth 50.
shoal::GameTask<Observation, Keys> task();

}  // namespace danmaku
