#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// Adds the system that writes each player's Intent: from the Controls if a person has the seat, and else as the
/// computer plays.
void add_intents(shoal::App& app);

}  // namespace horde
