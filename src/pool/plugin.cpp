#include <shoal/pool/plugin.hpp>

#include <shoal/pool/pool.hpp>

#include <algorithm>

#include "pool/pool_state.hpp"

namespace shoal {
namespace {

/// The system "pool.lifetimes". An expired entity is given back if it is lent, or if its group may hold a loan. Any
/// other is just destroyed.
void expire_lifetimes(
    Query<Lifetime, Optional<const detail::Pooled>, Optional<const Children>, Optional<const Linked>> entities,
    const Time& time, Commands& commands) {
    const double dt = time.dt;
    entities.par_each([&](Entity entity, Lifetime& lifetime, const detail::Pooled* pooled, const Children* children,
                          const Linked* linked) {
        lifetime.seconds -= dt;
        if (lifetime.seconds >= dt / 2) return;
        pooled || children || linked ? give_back(commands, entity) : commands.destroy(entity);
    });
}

/// The system "pool.spawners".
class SpawnerSystem {
public:
    void update(Query<const Spawner> spawners, World& world) {
        spawners_.clear();
        spawners.each([&](const Spawner& spawner) { spawners_.push_back(spawner); });
        for (const Spawner& spawner : spawners_) {
            if (world.alive(spawner.prefab)) top_up(world, spawner);
        }
    }

private:
    static void top_up(World& world, const Spawner& spawner) {
        const Entity prefab = spawner.prefab;
        const auto* population = world.try_get<Population>(prefab);
        SHOAL_REQUIRE(population, "a Spawner cannot count the instances of entity ", prefab.index, ":",
                      prefab.generation, ": give that prefab a Population");
        const std::size_t present = world.query<Including<Disabled>>().where(*population).count();
        if (present >= spawner.count) return;
        std::size_t wanted = std::min<std::size_t>(spawner.count - present, spawner.per_tick);

        const auto* pool = world.try_get<const Pool>(prefab);
        if (!pool) return world.instantiate(prefab, wanted);
        if (pool->when_empty != WhenEmpty::grow) {  // Taking a member back to make another would add nobody.
            const std::uint64_t lent = pool_counts(world, prefab).lent;
            wanted = static_cast<std::size_t>(
                std::min<std::uint64_t>(wanted, pool->capacity > lent ? pool->capacity - lent : 0));
        }
        for (; wanted > 0 && world.alive(prefab); --wanted) lend(world, prefab);
    }

    /// A copy of the spawners, since spawning may move the components.
    std::vector<Spawner> spawners_;
};

}  // namespace

Status Spawner::shoal_validate(const World& world, Entity /*owner*/) const {
    if (!world.alive(prefab) || world.has<Population>(prefab)) return {};
    return Error{"its prefab needs a Population, by which to count the instances"};
}

void PoolPlugin::build(App& app) {
    app.schedule().add_group("pool").first();
    app.add_system("pool.lifetimes", expire_lifetimes).in("pool");
    // Last, so that they come after the commands of the first, and replace the dead in the same tick.
    app.add_system("pool.tend", tend_pools).in("pool").last();
    app.add_system("pool.spawners", SpawnerSystem()).in("pool").last().only_if_matched();
}

}  // namespace shoal
