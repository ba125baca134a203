#pragma once

#include <shoal/core/pool_options.hpp>

#include <vector>

namespace shoal::detail {

/// The bookkeeping of a pool, without its objects, which are known by their slots. Every step takes constant time. It
/// is plain reflected data, so that a pool inside a world is part of that world's state.
struct LoanLedger {
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Slot {
        /// Odd while the object is lent. It goes up with each loan and each return.
        std::uint64_t serial = 0;
        /// Its neighbours in the list of loans.
        std::uint32_t older = none;
        std::uint32_t newer = none;
        bool used = false;
    };

    /// Where the next loan must come from.
    enum class Source : std::uint8_t { idle, new_object, oldest_loan, nowhere };

    Source source(const PoolOptions& options) const;
    /// The objects that exist, lent or not.
    std::size_t size() const { return slots.size() - vacant.size(); }

    /// Enters a new object, as the idle one that is lent next, and returns its slot.
    std::uint32_t add();
    /// Lends the idle object that came back last, and returns its slot.
    std::uint32_t lend();
    /// For a lent object.
    void take_back(std::uint32_t slot);
    /// Forgets the idle object that would be lent next.
    void retire();

    /// Whether every slot is in exactly one of the three lists. For books that come from a file.
    bool is_sound() const;

    std::vector<Slot> slots;
    std::vector<std::uint32_t> idle;
    /// Slots that have no object.
    std::vector<std::uint32_t> vacant;
    std::uint32_t oldest = none;
    std::uint32_t newest = none;
    PoolCounts counts;
};
SHOAL_DETAIL_DESCRIBE(LoanLedger::Slot, serial, older, newer, used);
SHOAL_DETAIL_DESCRIBE(LoanLedger, slots, idle, vacant, oldest, newest, counts);

}  // namespace shoal::detail
