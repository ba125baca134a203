#pragma once

#include <utility>

namespace shoal::detail {

/// Calls a function on leaving the scope, whichever way it is left.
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
