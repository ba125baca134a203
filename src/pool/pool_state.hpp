#pragma once

#include <shoal/core/detail/loan_ledger.hpp>
#include <shoal/ecs/entity.hpp>

// A pool's state is all in its world, as the components PoolStock and Pooled. Being cleanup components, they are never
// copied to an instance, and they outlive a destroy for long enough to update the ledger.
namespace shoal::detail {

/// The state of an entity pool. Its prefab has this component from the first use of its Pool.
struct PoolStock {
    static constexpr auto shoal_kind = ComponentKind::cleanup;

    /// Which slots are lent, in what order, and which are idle (the free list).
    LoanLedger ledger;
    /// By slot: the instance, lent or parked.
    std::vector<Entity> instances;

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(PoolStock, ledger, instances);

/// Marks an instance of a pool, lent or parked, with its prefab and its slot in that prefab's PoolStock.
struct Pooled {
    static constexpr auto shoal_kind = ComponentKind::cleanup;

    Entity prefab;
    std::uint32_t slot = 0;

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Pooled, prefab, slot);

}  // namespace shoal::detail
