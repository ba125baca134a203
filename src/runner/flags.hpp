#pragma once

#include "runner/options.hpp"
#include "runner/words.hpp"

namespace shoal::detail::runner {

/// How a command's flags differ from those of `shoal run`.
struct FlagWording {
    std::vector<std::string_view> omitted = {};
    const char* headless = "Open no window, and tick as fast as possible";
    const char* ticks = "Stop after N ticks (default: 600 if headless, otherwise when the window closes)";
    const char* seed = "Seed of the random numbers (default: the scene's own)";
};

/// Adds those that every run has. `options` must outlive the words.
void add_run_flags(Words& words, RunOptions& options, const FlagWording& wording = {});

/// Whether they go together, and with other flags that name files: each a flag and a path.
Status check_run_flags(const RunOptions& options, std::vector<Assignment> other_files = {});

/// The lines of --version that follow the first.
std::string describe_build();

}  // namespace shoal::detail::runner
