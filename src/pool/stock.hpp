#pragma once

#include <shoal/core/detail/loan_ledger.hpp>
#include <shoal/ecs/entity.hpp>

// A pool's state is all in its world, as these two components. Being cleanup components, they are never copied to an
// instance, and they outlive a destroy for long enough to put the books right.
namespace shoal::detail {

/// On a prefab, from the first use of its Pool.
struct PoolStock {
    static constexpr auto shoal_kind = ComponentKind::cleanup;

    LoanLedger ledger;
    /// By slot: the instance, lent or parked.
    std::vector<Entity> instances;

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(PoolStock, ledger, instances);

/// On each instance of a pool.
struct Pooled {
    static constexpr auto shoal_kind = ComponentKind::cleanup;

    Entity prefab;
    std::uint32_t slot = 0;

    Status shoal_validate(const World& world, Entity owner) const;
};
SHOAL_REFLECT(Pooled, prefab, slot);

}  // namespace shoal::detail
