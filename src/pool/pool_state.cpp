#include "pool/pool_state.hpp"

#include <shoal/ecs/world.hpp>

namespace shoal::detail {

Status PoolStock::shoal_validate(const World& world, Entity owner) const {
    if (!owner || instances.size() != ledger.slots.size() || !ledger.is_valid())
        return Error{"its books do not add up"};
    std::vector<bool> is_idle(instances.size());
    for (const std::uint32_t slot : ledger.idle) is_idle[slot] = true;
    for (std::uint32_t slot = 0; slot < instances.size(); ++slot) {
        const auto* loan = world.try_get<Pooled>(instances[slot]);
        const bool is_its_own = loan && loan->prefab == owner && loan->slot == slot;
        const bool is_parked = world.has<Parked>(instances[slot]);
        const bool sound = ledger.slots[slot].serial % 2 == 1 ? is_its_own && !is_parked
                           : is_idle[slot]                    ? is_its_own && is_parked
                                                              : !instances[slot];
        if (!sound) return Error{concat({"its slot ", slot, " does not agree with the instance in it"})};
    }
    return {};
}

Status Pooled::shoal_validate(const World& world, Entity owner) const {
    const auto* stock = world.try_get<PoolStock>(prefab);
    if (stock && slot < stock->instances.size() && stock->instances[slot] == owner) return {};
    return Error{"its pool does not list it"};
}

}  // namespace shoal::detail
