#pragma once

#include <shoal/core/detail/loan_ledger.hpp>
#include <shoal/core/function.hpp>
#include <shoal/core/pool_options.hpp>

#include <deque>

namespace shoal {

/// The handle of one object that a pool has lent. Once the object is back, the loan is stale for good. The default is
/// no loan.
struct Loan {
    std::uint32_t slot = 0;
    std::uint64_t serial = 0;

    /// Whether the pool granted the loan. Ask `ObjectPool::get` whether the loan is still active.
    explicit constexpr operator bool() const { return serial != 0; }
    friend constexpr bool operator==(Loan, Loan) = default;
};

/// Makes objects once, and lends them out again and again, in constant time. An object keeps its address. For one
/// thread at a time.
template <class T>
class ObjectPool {
public:
    /// Objects start as copies of `pattern`, and are reset by assigning it, which lets them keep their memory.
    explicit ObjectPool(PoolOptions options = {}, const T& pattern = T())
        : ObjectPool(options, [pattern] { return pattern; }, [pattern](T& object) { object = pattern; }) {}

    /// Objects come from `make`, and `reset` is called on each before it is lent again.
    ObjectPool(PoolOptions options, Function<T()> make, Function<void(T&)> reset)
        : options_(options), make_(std::move(make)), reset_(std::move(reset)) {}

    /// Lends (acquires) an object. Returns the default Loan if the pool refuses.
    [[nodiscard]] Loan lend() {
        switch (ledger_.source(options_)) {
            case Source::idle: break;
            case Source::new_object: make_one(); break;
            case Source::oldest_loan: ledger_.take_back(ledger_.oldest); break;
            case Source::nowhere: return {};
        }
        if (const std::uint32_t next = ledger_.idle.back(); ledger_.slots[next].used) reset_(objects_[next].object);
        const std::uint32_t slot = ledger_.lend();
        return {slot, ledger_.slots[slot].serial};
    }

    /// Gives back (releases) a lent object. Returns false, and does nothing, if the loan is stale.
    bool give_back(Loan loan) {
        if (!is_active(loan)) return false;
        ledger_.take_back(loan.slot);
        return true;
    }

    /// The lent object, or null if the loan is stale.
    T* get(Loan loan) { return is_active(loan) ? &objects_[loan.slot].object : nullptr; }
    const T* get(Loan loan) const { return is_active(loan) ? &objects_[loan.slot].object : nullptr; }

    /// Prewarms the pool: makes up to `count` objects ahead of need. Returns whether the pool has reached its capacity.
    bool fill(std::size_t count = SIZE_MAX) {
        for (; count > 0 && ledger_.size() < options_.capacity; --count) make_one();
        return ledger_.size() >= options_.capacity;
    }

    PoolCounts counts() const { return ledger_.counts; }

private:
    using Source = detail::LoanLedger::Source;

    /// Wraps an object so that the deque can construct it in place, even if it cannot be moved.
    struct Stored {
        explicit Stored(Function<T()>& make) : object(make()) {}
        T object;
    };

    bool is_active(Loan loan) const {
        return loan && loan.slot < ledger_.slots.size() && ledger_.slots[loan.slot].serial == loan.serial;
    }

    void make_one() {
        objects_.emplace_back(make_);
        ledger_.add();
    }

    PoolOptions options_;
    Function<T()> make_;
    Function<void(T&)> reset_;
    std::deque<Stored> objects_;
    detail::LoanLedger ledger_;
};

}  // namespace shoal
