#pragma once

#include <shoal/runner/program.hpp>

namespace tool {

/// The program of the `shoal` command without its subcommands: the samples, and the other plugins that a scene can
/// list.
shoal::cli::Program sample_program();

}  // namespace tool
