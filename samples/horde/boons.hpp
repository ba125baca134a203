#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

struct BoonTraits {
    std::string_view name;
    std::string_view effect;
    /// How often a player can take it.
    std::uint8_t max_rank;
};

const BoonTraits& traits_of(Boon boon);

/// The boons from which a player picks next: three, or as many as are left. While they lack a weapon, the first is one.
std::vector<Boon> offer_for(const Player& player, const Siege& siege);

/// Gives a player one more rank of a boon.
void grant(shoal::World& world, Entity entity, Boon boon);

/// Adds the system in which players take what they have picked.
void add_boons(shoal::App& app);

}  // namespace horde
