#pragma once

#include <shoal/app/settings.hpp>

namespace shoal::detail::runner {

/// Prints what `--list-settings` asks for on standard output: a line for each setting, or one JSON object.
void print_settings(const Settings& settings, bool json);

}  // namespace shoal::detail::runner
