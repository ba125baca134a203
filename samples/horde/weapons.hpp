#pragma once

#include <shoal/app/app.hpp>

#include "state.hpp"

namespace horde {

inline constexpr float rifle_range = 70;

struct WeaponTraits {
    std::string_view name;
    std::string_view model;
    /// The time between two shots, and the bullets that each takes.
    float interval;
    std::uint32_t cost;
    /// The rays of a shot, and how far each may stray, in radians. A flame has none, and fills its whole cone.
    int rays;
    float spread;
    float range;
    /// What a ray does to each enemy in health and in metres a second, and to how many.
    float damage;
    float push;
    std::size_t pierces;
    /// What shows each ray.
    EffectKind trail;
};

const WeaponTraits& traits_of(Weapon weapon);

/// Puts a weapon in a player's hand.
void take_up(shoal::World& world, Entity entity, Weapon weapon);

/// Spawns a grenade with its fuse lit.
Entity spawn_grenade(shoal::World& world, vec3 place, vec3 velocity, Entity owner);

/// Adds the systems of guns and explosives.
void add_weapons(shoal::App& app);

}  // namespace horde
