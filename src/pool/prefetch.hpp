#pragma once

#include <shoal/ecs/recycler.hpp>

#include "pool/stock.hpp"

// A loan leads through a chain of look-ups, and in a large pool each misses the cache. These change nothing: they only
// ask for that memory early.
namespace shoal::detail {

/// For entities that are about to be given back, whether or not they are alive or from a pool.
void prefetch_returns(World& world, std::span<const Entity> entities);

/// Call it before each loan. It looks a few loans ahead.
void prefetch_next_loans(const Recycler& recycler, const PoolStock& stock);

}  // namespace shoal::detail
