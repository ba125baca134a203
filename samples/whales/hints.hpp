#pragma once

#include "whales/state.hpp"

namespace whales {

/// The hint that names the next step of bubble-net hunting, for a whale at `place`. `prey` may be null.
std::string_view hint_for(const shoal::World& world, const Whale& whale, vec3 place, const Swarm* prey);

}  // namespace whales
