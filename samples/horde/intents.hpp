#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// The computer at the controls of an online client. It plays as the simulation's bots do, but through the input.
class StandIn {
public:
    Intent play(const shoal::World& world, int seat);

private:
    Bot bot_;
    Intent last_;
};

/// Adds the system that writes each player's Intent: from the PlayerInputs if a person has the seat, and else as the
/// computer plays. A person in a seat that has no player gets one.
void add_intents(shoal::App& app);

}  // namespace horde
