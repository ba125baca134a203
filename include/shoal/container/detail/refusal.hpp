#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

// Error handling inside the readers and writers of files. They find bad input at any depth of recursion, so they throw
// it as an exception. That exception never passes through a user's code: every public function turns it into a Result.
namespace shoal::detail {

/// The exception for bad input. `unless_refused` catches it.
struct Refusal {
    Error error;
};

/// Throws a Refusal whose message is these pieces, joined.
[[noreturn]] inline void refuse(std::initializer_list<Text> message) { throw Refusal{{concat(message)}}; }

/// Runs `work`, and returns its value as a Result, or a Status if it has none. A Refusal from `work` becomes the error,
/// with `prefix` in front of its message.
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

/// Throws the error of `status` as a Refusal, if it has one.
inline void insist(const Status& status) {
    if (!status) throw Refusal{status.error()};
}

/// Returns the value of `result`, or throws its error as a Refusal.
template <class T>
T insist(Result<T> result) {
    if (!result) throw Refusal{result.error()};
    return *std::move(result);
}

/// A limit on the memory or work that reading one file may take, so that a small file cannot demand a huge amount.
class Budget {
public:
    /// `what` is the unit, which completes the error "it comes to more than the limit of N ...".
    Budget(std::uint64_t limit, const char* what) : limit_(limit), left_(limit), what_(what) {}

    /// Charges `count` items that cost `each`, and throws a Refusal if that exceeds what is left.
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
