#pragma once

#include <exception>

namespace shoal::detail {

/// Calls `work`, and returns the exception that left it, if any.
template <class F>
std::exception_ptr catch_failure(F&& work) {
#if defined(__cpp_exceptions)
    try {
        work();
    } catch (...) {
        return std::current_exception();
    }
#else
    work();
#endif
    return nullptr;
}

}  // namespace shoal::detail
