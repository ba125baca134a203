#include <shoal/core/detail/loan_ledger.hpp>

#include <shoal/core/check.hpp>

#include <algorithm>
#include <utility>

namespace shoal::detail {

LoanLedger::Source LoanLedger::source(const PoolOptions& options) const {
    const bool at_limit = counts.lent >= options.capacity && options.when_empty != WhenEmpty::grow;
    if (!at_limit) return idle.empty() ? Source::new_object : Source::idle;
    return options.when_empty == WhenEmpty::reclaim_oldest && oldest != none ? Source::oldest_loan : Source::nowhere;
}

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

std::uint32_t LoanLedger::lend() {
    const std::uint32_t index = idle.back();
    idle.pop_back();
    Slot& slot = slots[index];
    counts.reused += slot.used ? 1 : 0;
    counts.peak = std::max(counts.peak, ++counts.lent);
    slot = {.serial = slot.serial + 1, .older = newest, .used = true};
    (newest == none ? oldest : slots[newest].newer) = index;
    return newest = index;
}

void LoanLedger::take_back(std::uint32_t slot) {
    idle.push_back(slot);
    Slot& returned = slots[slot];
    (returned.older == none ? oldest : slots[returned.older].newer) = returned.newer;
    (returned.newer == none ? newest : slots[returned.newer].older) = returned.older;
    ++returned.serial;
    --counts.lent;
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
