#include <shoal/core/detail/loan_ledger.hpp>

#include <shoal/core/check.hpp>

#include <algorithm>
#include <utility>

namespace shoal::detail {

std::uint32_t LoanLedger::add() {
    if (vacant.empty()) {
        SHOAL_REQUIRE(slots.size() < none, "a pool holds ", none, " objects at most");
        vacant.push_back(static_cast<std::uint32_t>(slots.size()));
        slots.emplace_back();
    }
    idle.push_back(vacant.back());
    vacant.pop_back();
    slots[idle.back()].used = false;
    ++counts.made;
    return idle.back();
}

bool LoanLedger::is_valid() const {
    std::vector<bool> listed(slots.size());
    const auto is_new = [&](std::uint32_t slot, bool lent) {
        if (slot >= slots.size() || listed[slot]) return false;
        listed[slot] = true;
        return (slots[slot].serial % 2 == 1) == lent;
    };
    std::uint32_t previous = none;
    std::size_t loans = 0;
    for (std::uint32_t slot = oldest; slot != none; slot = slots[slot].newer, ++loans) {
        if (!is_new(slot, true) || slots[slot].older != std::exchange(previous, slot)) return false;
    }
    const auto is_not_lent = [&](std::uint32_t slot) { return is_new(slot, false); };
    return previous == newest && loans == counts.lent && loans + idle.size() + vacant.size() == slots.size() &&
           std::ranges::all_of(idle, is_not_lent) && std::ranges::all_of(vacant, is_not_lent);
}

void LoanLedger::retire() {
    vacant.push_back(idle.back());
    idle.pop_back();
}

}  // namespace shoal::detail
