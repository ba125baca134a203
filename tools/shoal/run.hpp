#pragma once

#include "command_line.hpp"
#include "exit.hpp"

namespace tool {

/// `shoal run`.
Exit run(const RunOptions& options);

}  // namespace tool
