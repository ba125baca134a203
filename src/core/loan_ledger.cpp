#include <shoal/core/detail/loan_ledger.hpp>

#include <shoal/core/check.hpp>

#include <algorithm>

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

void LoanLedger::retire() {
    vacant.push_back(idle.back());
    idle.pop_back();
}

}  // namespace shoal::detail
