#pragma once

#include <shoal/runner.hpp>

// Roll the ball, collect the motes, and keep away from the hunter.

struct Ball {};
SHOAL_REFLECT(Ball);

struct Mote {};
SHOAL_REFLECT(Mote);

struct Hunter {};
SHOAL_REFLECT(Hunter);

/// Singleton: the game's input, which pushes the ball in x and z. Each part is from -1 to 1.
struct Push {
    shoal::vec2 way{0};
};
SHOAL_REFLECT(Push, way);

/// Singleton: how the game stands.
struct Match {
    int score = 0;
    bool caught = false;
    float hunter_speed = 3;
    shoal::Random random = shoal::Random();
};
SHOAL_REFLECT(Match, score, caught, hunter_speed, random);

inline constexpr int mote_count = 4;
/// Half the side of the arena.
inline constexpr float reach = 10;

shoal::Game make_game();
