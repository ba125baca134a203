#pragma once

#include <shoal/runner/command_line.hpp>

namespace tool {

/// Adds `shoal new`, which writes a game project from the files in template/.
void add_new_command(shoal::cli::CommandLine& line);

}  // namespace tool
