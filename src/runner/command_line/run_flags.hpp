#pragma once

#include <shoal/runner/command_line.hpp>

namespace shoal::detail::runner {

/// Adds the argument "scene" and the flags of `shoal run`, but for the `omitted` ones. They write to the command's
/// RunOptions.
void add_standard_flags(cli::Command& command, const cli::Program& program,
                        const std::vector<std::string_view>& omitted);

/// A path on the command line, and the flag that gave it.
struct FileUse {
    std::string flag;
    std::string path;
};

/// Refuses standard flags that contradict each other, and any two uses of one file.
Status check_combination(const cli::RunOptions& options, std::vector<FileUse> files);

}  // namespace shoal::detail::runner
