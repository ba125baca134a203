#pragma once

#include <shoal/core/pool_options.hpp>
#include <shoal/ecs/commands.hpp>

namespace shoal {

/// Put it on a prefab to pool its instances: `lend` then reuses those that `give_back` has returned. All who lend from
/// the prefab share its pool. The values may be changed at any time.
struct Pool {
    static constexpr auto shoal_kind = ComponentKind::cleanup;

    /// How many instances filling makes, and unless the pool grows, the most that are lent at once.
    std::uint32_t capacity = 0;
    WhenEmpty when_empty = WhenEmpty::grow;
    /// How many instances each `tend_pools` makes ahead of need, until there are `capacity`.
    std::uint32_t fill_per_tick = 0;
};
SHOAL_REFLECT(Pool, capacity, when_empty, fill_per_tick);

/// Acquires an instance from a prefab's pool. Like `World::instantiate`, and just that if the prefab has no Pool. A
/// reused instance has the prefab's values again, and an id that was never seen before. Returns a default handle if the
/// pool refuses.
Entity lend(World& world, Entity prefab);

/// Releases an instance to its pool. Like `World::destroy`, and just that if the entity is from no pool. Either way the
/// handle is dead afterwards, so a second call returns false and does nothing. Loans inside the entity's group go back
/// to their own pools.
bool give_back(World& world, Entity entity);

/// Gives back each entity in turn, and returns how many were alive. In a world too large for the cache, this is much
/// faster than single calls. The list must not lie in a component.
std::size_t give_back(World& world, std::span<const Entity> entities);

/// Records a `lend`, and returns a placeholder. If the pool refuses, the commands on the placeholder are skipped.
Entity lend(Commands& commands, Entity prefab);

/// Records a `give_back`.
void give_back(Commands& commands, Entity entity);

/// The statistics of a prefab's pool. All zero for a prefab that has none.
PoolCounts pool_counts(const World& world, Entity prefab);

/// Prewarms each pool by its `fill_per_tick`, frees the slots of instances that were destroyed on loan, and empties the
/// pools whose prefab or Pool is gone. PoolPlugin calls it every tick.
void tend_pools(World& world);

}  // namespace shoal
