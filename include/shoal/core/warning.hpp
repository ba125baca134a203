#pragma once

#include <string_view>

namespace shoal {

/// Hears of something that the user should know and that stops nothing, on the thread that found it.
using WarningHandler = void (*)(std::string_view message);

/// Replaces the handler for the whole process and returns the previous one. Null restores the default, which prints to
/// standard error.
WarningHandler set_warning_handler(WarningHandler handler);

/// Passes one sentence to the handler. Any thread may call this.
void warn(std::string_view message);

}  // namespace shoal
