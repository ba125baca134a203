#pragma once

#include <utility>

namespace shoal::detail {

/// A scope guard: calls a function when the scope is left, by a return or by an exception.
template <class F>
class OnExit {
public:
    explicit OnExit(F action) : action_(std::move(action)) {}
    OnExit(const OnExit&) = delete;
    OnExit& operator=(const OnExit&) = delete;
    ~OnExit() { action_(); }

private:
    F action_;
};

}  // namespace shoal::detail
