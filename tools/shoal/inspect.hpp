#pragma once

#include "command_line.hpp"
#include "runner/exit.hpp"

namespace tool {

/// `shoal inspect`.
Exit inspect(const InspectOptions& options);

}  // namespace tool
