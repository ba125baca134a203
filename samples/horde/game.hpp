#pragma once

#include <shoal/runner/game.hpp>

namespace horde {

/// The whole of Horde, for `shoal::run_game`.
shoal::Game game();

}  // namespace horde
