#pragma once

#include "command_line.hpp"
#include "runner/exit.hpp"

namespace tool {

/// `shoal bake`.
Exit bake(const BakeOptions& options);

}  // namespace tool
