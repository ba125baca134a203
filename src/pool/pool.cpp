#include <shoal/pool/pool.hpp>

#include <shoal/core/detail/scope_guard.hpp>

#include <algorithm>
#include <ranges>

#include "pool/pool_state.hpp"
#include "pool/prefetch.hpp"

namespace shoal {
namespace {

using detail::Pooled;
using detail::PoolStock;
using Source = detail::LoanLedger::Source;

/// The operations on one prefab's pool. Use it inside `World::defer_hook_commands`, so that no hook's command finds the
/// pool half updated.
class PrefabPool {
public:
    PrefabPool(World& world, Entity prefab) : world_(world), recycler_(world, type_info<Pooled>), prefab_(prefab) {
        if (!world.has<PoolStock>(prefab)) world.add<PoolStock>(prefab);
    }

    /// Where the next loan would come from.
    Source source(const Pool& pool) { return stock().ledger.source({pool.capacity, pool.when_empty}); }

    Entity lend(const Pool& pool) {
        for (;;) {
            switch (source(pool)) {
                case Source::idle:
                    if (const Entity instance = revive_next()) return instance;
                    break;
                case Source::new_object: {
                    const Entity instance = make();
                    stock().ledger.lend();
                    return instance;
                }
                case Source::oldest_loan: give_back(stock().ledger.oldest); break;
                case Source::nowhere: return {};
            }
        }
    }

    void give_back(std::uint32_t slot) {
        const Entity instance = stock().instances[slot];
        give_back_members(world_, instance);
        // A group member that links back to the instance has taken it along.
        world_.alive(instance) ? park(instance, slot) : free_slot(slot);
    }

    /// Returns the loans inside an entity's group to their own pools, the innermost first.
    static void give_back_members(World& world, Entity root) {
        if (!Recycler(world, type_info<Pooled>).may_have_members(root)) return;
        std::vector<Entity> loans;
        for (const Entity member : world.group_of(root).subspan(1)) {
            if (world.has<Pooled>(member)) loans.push_back(member);
        }
        for (const Entity member : std::views::reverse(loans)) {
            if (!world.alive(member)) continue;
            const Pooled loan = world.get<const Pooled>(member);
            PrefabPool(world, loan.prefab).park(member, loan.slot);
        }
    }

    /// Makes a lent instance idle, and keeps it in its slot.
    void park(Entity instance, std::uint32_t slot) {
        const Entity parked = recycler_.park(instance);
        if (parked) {
            PoolStock& state = stock();
            state.instances[slot] = parked;
            state.ledger.take_back(slot);
        } else {  // The instance has the user's cleanup components, which need a real destroy.
            world_.destroy(instance);
            free_slot(slot);
        }
    }

    /// Frees the slot of a loan whose instance was destroyed.
    void free_slot(std::uint32_t slot) {
        world_.remove<Pooled>(std::exchange(stock().instances[slot], {}));
        stock().ledger.take_back(slot);
        stock().ledger.retire();
    }

    /// Prewarms the pool: makes up to `fill_per_tick` idle instances, unheard by hooks.
    void fill(const Pool& pool) {
        recycler_.without_hooks([&] {
            for (std::uint32_t i = 0; i < pool.fill_per_tick && stock().ledger.size() < pool.capacity; ++i) {
                const Entity parked = recycler_.park(make());
                stock().instances[stock().ledger.idle.back()] = parked;
            }
        });
    }

    /// Removes the pool and its idle instances. Instances that are on loan carry on as ordinary entities.
    void close() {
        const PoolStock last = std::move(stock());
        for (const std::uint32_t slot : last.ledger.idle) recycler_.discard(last.instances[slot]);
        for (const Entity instance : last.instances) world_.remove<Pooled>(instance);
        world_.remove<PoolStock>(prefab_);
    }

private:
    /// The pool's state. It is looked up each time, since a structural change may move the prefab.
    PoolStock& stock() { return *world_.try_get<PoolStock>(prefab_); }

    /// Instantiates the prefab into a new slot, which the ledger counts as idle.
    Entity make() {
        const Entity instance = world_.instantiate(prefab_);
        const std::uint32_t slot = stock().ledger.add();
        stock().instances.resize(stock().ledger.slots.size());
        stock().instances[slot] = instance;
        world_.add(instance, Pooled{prefab_, slot});
        return instance;
    }

    /// Resets and lends the next idle instance. If its group is no longer the size of the prefab's, drops it and
    /// returns a default handle.
    Entity revive_next() {
        const PoolStock& before = stock();
        const std::uint32_t slot = before.ledger.idle.back();
        const Entity instance = before.instances[slot];
        const auto update_ledger = [&] {
            if (world_.alive(instance)) {
                stock().ledger.lend();
            } else {
                recycler_.discard(std::exchange(stock().instances[slot], {}));
                stock().ledger.retire();
            }
        };
        const detail::ScopeGuard also_if_it_throws(update_ledger);
        return world_.has<Pooled>(instance) && recycler_.revive(instance, prefab_) ? instance : Entity{};
    }

    World& world_;
    Recycler recycler_;
    Entity prefab_;
};

/// The quick path of `lend`, for an idle instance with no group and no hooks. Otherwise it returns a default handle.
Entity lend_alone(World& world, Entity prefab, const Pool& pool) {
    auto* const stock = world.try_get<PoolStock>(prefab);
    if (!stock || stock->ledger.source({pool.capacity, pool.when_empty}) != Source::idle) return {};
    const Recycler recycler(world, type_info<Pooled>);
    detail::prefetch_next_loans(recycler, *stock);
    const Entity instance = stock->instances[stock->ledger.idle.back()];
    bool has_thrown = true;
    const detail::ScopeGuard drop_if_thrown([&] {  // As the general path does.
        if (!has_thrown) return;
        recycler.discard(std::exchange(stock->instances[stock->ledger.idle.back()], {}));
        stock->ledger.retire();
    });
    const bool is_revived = recycler.revive_alone(instance, prefab);
    has_thrown = false;
    if (!is_revived) return {};
    stock->ledger.lend();
    return instance;
}

/// The quick path of `give_back`, for a loan with no group and no hooks. Otherwise it returns false.
bool give_back_alone(World& world, Entity entity) {
    const auto* const pooled = world.try_get<const Pooled>(entity);
    if (!pooled) return false;
    const Pooled loan = *pooled;
    const Entity parked = Recycler(world, type_info<Pooled>).park_alone(entity);
    if (!parked) return false;
    auto& stock = world.get<PoolStock>(loan.prefab);
    stock.instances[loan.slot] = parked;
    stock.ledger.take_back(loan.slot);
    return true;
}

void free_destroyed_slots(World& world) {
    for (const Entity remains : world.query<With<Pooled, Destroyed>>().entities()) {
        const Pooled loan = world.get<const Pooled>(remains);
        PrefabPool(world, loan.prefab).free_slot(loan.slot);
    }
}

}  // namespace

Entity lend(World& world, Entity prefab) {
    const auto* const options = world.try_get<const Pool>(prefab);
    if (!options || !world.alive(prefab)) return world.instantiate(prefab);
    world.require_exclusive("lend an entity");
    if (const Entity instance = lend_alone(world, prefab, *options)) return instance;
    Entity instance;
    world.defer_hook_commands([&] {
        const Pool pool = world.get<const Pool>(prefab);
        PrefabPool prefab_pool(world, prefab);
        // A loan that has been destroyed must not count against the limit, be taken back, or pile up.
        if (prefab_pool.source(pool) != Source::idle) free_destroyed_slots(world);
        instance = prefab_pool.lend(pool);
    });
    return instance;
}

bool give_back(World& world, Entity entity) {
    world.require_exclusive("give an entity back");
    if (give_back_alone(world, entity)) return true;
    if (!world.alive(entity)) return false;
    world.defer_hook_commands([&] {
        if (const auto* loan = world.try_get<const Pooled>(entity))
            return PrefabPool(world, loan->prefab).give_back(loan->slot);
        PrefabPool::give_back_members(world, entity);
        world.destroy(entity);
    });
    return true;
}

std::size_t give_back(World& world, std::span<const Entity> entities) {
    // Enough entities for their cache misses to overlap, and few enough to stay in the cache until their turn.
    constexpr std::size_t batch_size = 32;
    std::size_t alive = 0;
    for (std::size_t first = 0; first < entities.size(); first += batch_size) {
        const std::span<const Entity> batch = entities.subspan(first, std::min(batch_size, entities.size() - first));
        detail::prefetch_returns(world, batch);
        for (const Entity entity : batch) alive += give_back(world, entity) ? 1 : 0;
    }
    return alive;
}

Entity lend(Commands& commands, Entity prefab) {
    return commands.call(prefab, [](World& world, Entity real) { return lend(world, real); });
}

void give_back(Commands& commands, Entity entity) {
    // Only a placeholder goes as the call's target, since a dead target would count as a skipped command.
    if (entity.is_placeholder()) {
        commands.call(entity, [](World& world, Entity real) { give_back(world, real); });
    } else {
        commands.call([entity](World& world) { give_back(world, entity); });
    }
}

PoolCounts pool_counts(const World& world, Entity prefab) {
    const auto* stock = world.try_get<PoolStock>(prefab);
    return stock ? stock->ledger.counts : PoolCounts{};
}

void tend_pools(World& world) {
    world.defer_hook_commands([&] {
        free_destroyed_slots(world);
        for (const Entity prefab : world.query<With<Pool, Destroyed>>().entities()) world.remove<Pool>(prefab);
        for (const Entity prefab :
             world.query<With<PoolStock>, Without<Pool>, Including<Prefab, Disabled, Destroyed>>().entities()) {
            PrefabPool(world, prefab).close();
        }

        std::vector<std::pair<Entity, Pool>> unfilled;
        world.query<const Pool, Optional<const PoolStock>, Including<Prefab, Disabled>>().each(
            [&](Entity prefab, const Pool& pool, const PoolStock* stock) {
                if (pool.fill_per_tick > 0 && (stock ? stock->ledger.size() : 0) < pool.capacity) {
                    unfilled.emplace_back(prefab, pool);
                }
            });
        for (const auto& [prefab, pool] : unfilled) PrefabPool(world, prefab).fill(pool);
    });
}

}  // namespace shoal
