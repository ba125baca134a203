#pragma once

#include "whales/state.hpp"

namespace whales {

/// The next step of the technique, for a whale at `place`. `prey` may be null.
std::string_view hint_for(const shoal::World& world, const Whale& whale, vec3 place, const Swarm* prey);

}  // namespace whales
