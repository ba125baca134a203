#pragma once

#include <string>
#include <string_view>

namespace shoal {

/// The file of the running program, with symbolic links followed. Empty if the system does not tell.
std::string program_path();

/// The path of a file in the folder "assets" beside the program, wherever that is started from.
std::string asset_path(std::string_view name);

}  // namespace shoal
