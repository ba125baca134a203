#pragma once

#include <shoal/app/app.hpp>

#include <string>

namespace shoal {

/// A time to live, which counts down each tick. In the tick that brings it nearest to zero, the entity is given back to
/// its pool or destroyed.
struct Lifetime {
    double seconds = 0;
};
SHOAL_REFLECT(Lifetime, seconds);

/// Names the population that an entity counts towards. Put it on the prefab of a Spawner.
struct Population {
    static constexpr auto shoal_kind = ComponentKind::shared;

    std::string name;

    bool operator==(const Population&) const = default;
};
SHOAL_REFLECT(Population, name);

/// Tops the Population of a prefab up to `count`, from its pool if it has one. Disabled members count too. The spawner
/// does nothing once the prefab is dead.
struct Spawner {
    Entity prefab;
    std::uint32_t count = 0;
    /// The most instances that the spawner adds in one tick.
    std::uint32_t per_tick = UINT32_MAX;

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Spawner, prefab, count, per_tick);

/// Adds the group "pool", first in the simulation group, with the systems "pool.lifetimes", "pool.tend" and
/// "pool.spawners".
struct PoolPlugin {
    static void build(App& app);
};

}  // namespace shoal
