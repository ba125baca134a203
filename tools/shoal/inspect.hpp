#pragma once

#include <shoal/runner/command_line.hpp>

namespace tool {

/// Adds `shoal inspect`.
void add_inspect_command(shoal::cli::CommandLine& line);

/// Checks a file and prints its description. `program` supplies the plugins with which a scene is built.
shoal::cli::Exit inspect(const shoal::cli::Program& program, const std::string& path, bool json);

}  // namespace tool
