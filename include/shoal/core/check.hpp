#pragma once

#include <shoal/core/detail/text.hpp>

#include <string_view>

#ifndef SHOAL_CHECKS
#define SHOAL_CHECKS 0
#endif

namespace shoal {

/// Whether the checks that cost time are on: in debug builds, and wherever the CMake option SHOAL_CHECKS is set.
inline constexpr bool checks_enabled = SHOAL_CHECKS != 0;

/// The assertion handler: receives the message of a failed check, on the thread that failed it. The handler may throw;
/// if it returns, the process aborts.
using CheckHandler = void (*)(std::string_view message);

/// Replaces the check handler for the whole process and returns the previous one. Null restores the default, which
/// prints.
CheckHandler set_check_handler(CheckHandler handler);

namespace detail {
[[noreturn, gnu::cold]] void fail(std::initializer_list<Text> message);
}

}  // namespace shoal

/// An assertion that is on in every build: fails a check unless `condition` holds. The other arguments are texts and
/// numbers that make up the message; they are evaluated only on failure.
#define SHOAL_REQUIRE(condition, ...) ((condition) ? static_cast<void>(0) : ::shoal::detail::fail({__VA_ARGS__}))
