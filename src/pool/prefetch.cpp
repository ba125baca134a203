#include "pool/prefetch.hpp"

namespace shoal::detail {
namespace {

// Inlined by force, since GCC drops the calls of a function that does nothing but prefetch.
template <class List>
[[gnu::always_inline]] inline void prefetch_item(const List& list, std::size_t index) {
    if (index < list.size()) __builtin_prefetch(&list[index]);
}

}  // namespace

// Each pass reads only what the one before has asked for.
void prefetch_returns(const Storage& storage, std::span<const Entity> entities) {
    for (const Entity entity : entities) prefetch_item(storage.entities().records(), entity.index);

    for (const Entity entity : entities) {
        const Place place = storage.place_of(entity);
        if (!place) continue;
        const ChunkSlot& chunk = storage.chunk(place.chunk());
        __builtin_prefetch(chunk.entities() + place.row());
        for (const Column& column : chunk.archetype->arrays) __builtin_prefetch(chunk.value(column, place.row()));
    }

    const auto each_loan = [&](const auto& visit) {
        for (const Entity entity : entities) {
            const auto* loan = storage.find<const Pooled>(entity);
            if (const auto* stock = loan ? storage.find<const PoolStock>(loan->prefab) : nullptr)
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

void prefetch_next_loans(const Storage& storage, const PoolStock& stock) {
    constexpr std::size_t lead = 4;
    const std::vector<std::uint32_t>& idle = stock.ledger.idle;
    if (idle.size() < 2 * lead) return;
    prefetch_item(stock.instances, idle[idle.size() - 2 * lead]);
    prefetch_item(stock.ledger.slots, idle[idle.size() - 2 * lead]);
    prefetch_item(storage.entities().records(), stock.instances[idle[idle.size() - lead]].index);
}

}  // namespace shoal::detail
