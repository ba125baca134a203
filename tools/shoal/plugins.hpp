#pragma once

#include "command_line.hpp"
#include "runner/program.hpp"

namespace tool {

using shoal::Stat;

/// The samples, and the other plugins that a scene can list.
const Program& shoal_program();

}  // namespace tool
