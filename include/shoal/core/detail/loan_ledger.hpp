#pragma once

#include <shoal/core/pool_options.hpp>

#include <vector>

namespace shoal::detail {

/// The free list and loan list of a pool, without its objects, which are known by their slots. Every operation takes
/// constant time. The ledger is plain reflected data, so that a pool inside a world is part of that world's state.
struct LoanLedger {
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Slot {
        /// The slot's generation. It goes up with each loan and each return, and so is odd while the object is lent.
        std::uint64_t serial = 0;
        /// The slot's neighbours in the list of loans, which runs from the oldest loan to the newest.
        std::uint32_t older = none;
        std::uint32_t newer = none;
        bool used = false;
    };

    /// Where the object for a pool's next loan must come from.
    enum class Source : std::uint8_t { idle, new_object, oldest_loan, nowhere };

    Source source(const PoolOptions& options) const;
    /// The number of objects that exist, lent or idle.
    std::size_t size() const { return slots.size() - vacant.size(); }

    /// Adds a new object as the idle one that is lent next, and returns its slot.
    std::uint32_t add();
    /// Lends the idle object that came back last, and returns its slot.
    std::uint32_t lend();
    /// Ends the loan of the object in `slot`, which must be lent, and makes the object idle.
    void take_back(std::uint32_t slot);
    /// Removes the idle object that would be lent next, and makes its slot vacant.
    void retire();

    /// Whether every slot is in exactly one of the lists of lent, idle and vacant slots. Use it to validate a ledger
    /// from a file.
    bool is_valid() const;

    std::vector<Slot> slots;
    std::vector<std::uint32_t> idle;
    /// The slots whose object has been retired, for `add` to reuse.
    std::vector<std::uint32_t> vacant;
    std::uint32_t oldest = none;
    std::uint32_t newest = none;
    PoolCounts counts;
};
SHOAL_DETAIL_DESCRIBE(LoanLedger::Slot, serial, older, newer, used);
SHOAL_DETAIL_DESCRIBE(LoanLedger, slots, idle, vacant, oldest, newest, counts);

inline LoanLedger::Source LoanLedger::source(const PoolOptions& options) const {
    const bool at_limit = counts.lent >= options.capacity && options.when_empty != WhenEmpty::grow;
    if (!at_limit) return idle.empty() ? Source::new_object : Source::idle;
    return options.when_empty == WhenEmpty::reclaim_oldest && oldest != none ? Source::oldest_loan : Source::nowhere;
}

inline std::uint32_t LoanLedger::lend() {
    const std::uint32_t index = idle.back();
    idle.pop_back();
    Slot& slot = slots[index];
    counts.reused += slot.used ? 1 : 0;
    if (++counts.lent > counts.peak) counts.peak = counts.lent;
    slot = {.serial = slot.serial + 1, .older = newest, .used = true};
    (newest == none ? oldest : slots[newest].newer) = index;
    return newest = index;
}

inline void LoanLedger::take_back(std::uint32_t slot) {
    idle.push_back(slot);
    Slot& returned = slots[slot];
    (returned.older == none ? oldest : slots[returned.older].newer) = returned.newer;
    (returned.newer == none ? newest : slots[returned.newer].older) = returned.older;
    ++returned.serial;
    --counts.lent;
}

}  // namespace shoal::detail
