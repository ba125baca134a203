#pragma once

#include "command_line.hpp"
#include "runner/exit.hpp"

namespace tool {

/// `shoal join`. The window shows the notice all along.
Exit join(const WorldOptions& options, std::string_view notice = {});

}  // namespace tool
