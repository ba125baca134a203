#pragma once

#include "command_line.hpp"
#include "exit.hpp"

namespace tool {

/// `shoal inspect`.
Exit inspect(const InspectOptions& options);

}  // namespace tool
