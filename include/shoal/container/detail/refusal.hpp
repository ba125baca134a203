#pragma once

#include <shoal/core/result.hpp>

// Readers find faults at any depth of a file, so inside a reader a fault is thrown. It never passes through a user's
// code, and every public function turns it into a result.
namespace shoal::detail {

struct Refusal {
    Error error;
};

[[noreturn]] inline void refuse(std::initializer_list<Text> message) { throw Refusal{{concat(message)}}; }

/// The result of `work`, or the error that it threw, after `prefix`.
template <class F>
auto unless_refused(std::initializer_list<Text> prefix, const F& work) {
    using Value = decltype(work());
    using Outcome = std::conditional_t<std::is_void_v<Value>, Status, Result<Value>>;
    try {
        if constexpr (std::is_void_v<Value>) {
            work();
            return Outcome();
        } else {
            return Outcome(work());
        }
    } catch (const Refusal& refusal) {
        return Outcome(Error{concat(prefix) + refusal.error.message});
    }
}

/// Throws the error, if there is one.
inline void insist(const Status& status) {
    if (!status) throw Refusal{status.error()};
}

template <class T>
T insist(Result<T> result) {
    if (!result) throw Refusal{result.error()};
    return *std::move(result);
}

/// Bounds what a small file can make its reader do.
class Budget {
public:
    /// `what` completes "more than the limit of N ...".
    Budget(std::uint64_t limit, const char* what) : limit_(limit), left_(limit), what_(what) {}

    void spend(std::uint64_t count, std::uint64_t each = 1) {
        if (each != 0 && count > left_ / each) refuse({"it comes to more than the limit of ", limit_, " ", what_});
        left_ -= count * each;
    }

private:
    std::uint64_t limit_;
    std::uint64_t left_;
    const char* what_;
};

}  // namespace shoal::detail
