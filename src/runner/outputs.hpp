#pragma once

#include "runner/stage.hpp"
#include "runner/summary.hpp"
#include "runner/trace.hpp"

// What every command that runs a world can write.
namespace shoal::detail::runner {

void print_settings(const Settings& settings, bool json);

std::vector<std::string> output_paths(const RunOptions& options);

/// Better to learn of a bad path before a long run than after it.
Status check_outputs(const RunOptions& options);

/// The trace, the dump and the screenshot. `note` hears how each went, since one that fails does not cost the others.
void write_results(Stage& stage, const RunOptions& options, std::optional<Trace>& trace,
                   FunctionRef<void(const Status&)> note);

}  // namespace shoal::detail::runner
