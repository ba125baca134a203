#pragma once

#include "command_line.hpp"

namespace tool {

/// `shoal new`.
Exit write_project(const NewOptions& options);

}  // namespace tool
