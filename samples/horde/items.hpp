#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

/// What an Item is called, how many a pick-up has, and how many a player can carry.
struct ItemTraits {
    std::string_view name;
    std::uint32_t bundle;
    std::uint32_t limit;
};

const ItemTraits& traits_of(Item item);

/// Spawns the entity of each Item.
void spawn_item_kinds(shoal::World& world);

/// How many of an item a player or a pick-up holds.
std::uint32_t count_held(const shoal::World& world, Entity holder, Item item);
/// Sets that count. With 0 the pair ends.
void set_held(shoal::World& world, Entity holder, Item item, std::uint32_t count);
/// Takes one of an item from its holder. False if it has none.
bool spend(shoal::World& world, Entity holder, Item item);

/// The item that a pick-up holds.
Item item_in(const shoal::World& world, Entity pickup);
/// Spawns a pick-up over a point of the floor.
Entity spawn_pickup(shoal::World& world, Item item, vec3 floor);
/// Leaves a pick-up where an enemy has died, if the dice say so.
void drop_loot(shoal::World& world, vec3 floor, Breed breed);

/// Adds the systems of pick-ups, which read the triggers and so follow the physics.
void add_items(shoal::App& app);

}  // namespace horde
