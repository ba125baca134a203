#pragma once

#include "crowd/crowd.hpp"

namespace crowd {

enum class Pace : std::uint8_t { idle, walk, run };

Pace pace_of(float speed);

/// The clip of that pace, played as fast as the ground goes by.
shoal::Playback playback_for(float speed, const Gaits& gaits);

/// Sets what it wants, and its patience.
void choose_course(Wanderer& wanderer);

/// Adds "crowd.wander", "crowd.give_way" and "crowd.animate".
void add_wandering(shoal::App& app);

}  // namespace crowd
