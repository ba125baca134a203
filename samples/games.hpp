#pragma once

#include <shoal/runner/game.hpp>

#include "horde/game.hpp"

// Each sample is an ordinary Game: `shoal::run_game(argc, argv, boids::game())` is a whole program.

namespace boids {
shoal::Game game();
}

namespace crowd {
shoal::Game game();
}

namespace danmaku {
shoal::Game game();
}

namespace microworld {
shoal::Game game();
}

namespace whales {
shoal::Game game();
}
