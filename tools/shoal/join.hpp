#pragma once

#include "command_line.hpp"
#include "exit.hpp"

namespace tool {

/// `shoal join`. The window shows the notice all along.
Exit join(const RunOptions& options, std::string_view notice = {});

}  // namespace tool
