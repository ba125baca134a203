#pragma once

#include "crowd/crowd.hpp"

namespace crowd {

enum class Pace : std::uint8_t { idle, walk, run };

Pace pace_of(float speed);

/// The clip for a speed's pace, played as fast as the ground goes by.
shoal::Playback playback_for(float speed, const Gaits& gaits);

/// Picks a character's next heading and speed at random, and how long it keeps them.
void choose_course(Wanderer& wanderer);

/// Adds "crowd.wander", "crowd.give_way" and "crowd.animate".
void add_wandering(shoal::App& app);

}  // namespace crowd
