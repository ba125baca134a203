#pragma once

#include <utility>

namespace shoal::detail {

/// A scope guard: calls a function when the scope is left, by a return or by an exception.
template <class F>
class ScopeGuard {
public:
    explicit ScopeGuard(F action) : action_(std::move(action)) {}
    ScopeGuard(const ScopeGuard&) = delete;
    ScopeGuard& operator=(const ScopeGuard&) = delete;
    ~ScopeGuard() { action_(); }

private:
    F action_;
};

}  // namespace shoal::detail
