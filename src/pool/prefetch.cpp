#include "pool/prefetch.hpp"

namespace shoal::detail {
namespace {

// Inlined by force, since GCC drops the calls of a function that does nothing but prefetch.
template <class List>
[[gnu::always_inline]] inline void prefetch_item(const List& list, std::size_t index) {
    if (index < list.size()) __builtin_prefetch(&list[index]);
}

}  // namespace

// Each pass reads only what the pass before has prefetched.
void prefetch_returns(World& world, std::span<const Entity> entities) {
    const Recycler recycler(world, type_info<Pooled>);
    for (const Entity entity : entities) recycler.prefetch_record(entity);
    for (const Entity entity : entities) recycler.prefetch_row(entity);

    const auto each_loan = [&](const auto& visit) {
        for (const Entity entity : entities) {
            const auto* loan = world.try_get<const Pooled>(entity);
            if (const auto* stock = loan ? world.try_get<const PoolStock>(loan->prefab) : nullptr)
                visit(*stock, loan->slot);
        }
    };
    each_loan([](const PoolStock& stock, std::uint32_t slot) {
        prefetch_item(stock.instances, slot);
        prefetch_item(stock.ledger.slots, slot);
    });
    each_loan([](const PoolStock& stock, std::uint32_t slot) {
        prefetch_item(stock.ledger.slots, stock.ledger.slots[slot].older);
        prefetch_item(stock.ledger.slots, stock.ledger.slots[slot].newer);
    });
}

void prefetch_next_loans(const Recycler& recycler, const PoolStock& stock) {
    constexpr std::size_t lead = 4;
    const std::vector<std::uint32_t>& idle = stock.ledger.idle;
    if (idle.size() < 2 * lead) return;
    prefetch_item(stock.instances, idle[idle.size() - 2 * lead]);
    prefetch_item(stock.ledger.slots, idle[idle.size() - 2 * lead]);
    recycler.prefetch_record(stock.instances[idle[idle.size() - lead]]);
}

}  // namespace shoal::detail
