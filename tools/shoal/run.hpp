#pragma once

#include "command_line.hpp"
#include "runner/exit.hpp"

namespace tool {

/// `shoal run`.
Exit run(const WorldOptions& options);

}  // namespace tool
