#pragma once

#include <string_view>

namespace shoal {

/// Receives each warning, on the thread that gave it. A warning is something that the user should know and that stops
/// nothing.
using WarningHandler = void (*)(std::string_view message);

/// Replaces the warning handler for the whole process and returns the previous one. Null restores the default, which
/// prints to standard error.
WarningHandler set_warning_handler(WarningHandler handler);

/// Passes one sentence to the warning handler. Any thread may call this.
void warn(std::string_view message);

}  // namespace shoal
