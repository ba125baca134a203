#pragma once

#include <shoal/runner/command_line.hpp>

namespace tool {

/// Adds `shoal bake`, which bakes the clips of a glTF model.
void add_bake_command(shoal::cli::CommandLine& line);

}  // namespace tool
