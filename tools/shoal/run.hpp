#pragma once

#include "command_line.hpp"

namespace tool {

/// The process's exit status.
enum class Exit : std::uint8_t { success = 0, failure = 1, usage = 2 };

/// Prints an error, and returns `status`.
Exit complain(Exit status, const shoal::Error& error);

/// `shoal run`.
Exit run(RunOptions options);

}  // namespace tool
