#pragma once

#include "danmaku/state.hpp"

namespace danmaku {

/// Half the size of the field for a stress run of this many bullets: one view for each 10,000 of them.
vec2 stress_field(int bullets);

/// A new bullet of a stress run.
struct StressBullet {
    /// An index into `Script::bullets`.
    std::size_t kind;
    vec2 place;
    vec2 velocity;
    int expiry;
};

/// Calls `make` for each bullet that is missing. The kinds of the Script's first pattern share the shortfall evenly.
void top_up_bullets(const Script& script, Game& game, int alive, int wanted,
                    shoal::FunctionRef<void(const StressBullet&)> make);

}  // namespace danmaku
