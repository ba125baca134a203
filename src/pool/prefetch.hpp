#pragma once

#include <shoal/ecs/recycler.hpp>

#include "pool/pool_state.hpp"

// A loan leads through a chain of look-ups, and in a large pool each misses the cache. These functions change nothing:
// they only prefetch that memory.
namespace shoal::detail {

/// Prefetches what `give_back` will read for these entities, which need not be alive or from a pool.
void prefetch_returns(World& world, std::span<const Entity> entities);

/// Prefetches the idle instances that will be lent a few loans from now. Call it before each loan.
void prefetch_next_loans(const Recycler& recycler, const PoolStock& stock);

}  // namespace shoal::detail
