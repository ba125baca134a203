#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <cstdint>

namespace shoal::detail::runner {

/// The process's exit status.
enum class Exit : std::uint8_t { success = 0, failure = 1, usage = 2 };

/// Without the control characters of a terminal, since a text may come from any file.
std::string printable(std::string_view text);

/// Prints a line on standard error, after the program's name.
void remark(std::string_view text);

/// Prints an error, and returns `status`.
Exit complain(Exit status, const Error& error);

/// Runs a program's `body`, and turns what it throws or fails to print into a message and a status. Warnings
/// become remarks, and the files that it reads are logged.
int run_main(const char* name, FunctionRef<Exit()> body);

}  // namespace shoal::detail::runner
