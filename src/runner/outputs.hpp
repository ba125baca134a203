#pragma once

#include "runner/stage.hpp"
#include "runner/summary.hpp"
#include "runner/trace.hpp"

// What every command that runs a world can write.
namespace shoal::detail::runner {

void print_settings(const Settings& settings, bool json);

/// Fails if writing `path` would replace a file that the run has read, or that one of its plugins holds. `may_replace`
/// is the one file that it has read for which that is meant.
Status check_not_in_use(const std::string& path, const RunHooks& hooks,
                        const std::optional<std::string>& may_replace = {});

/// That, for every output, and whether it can be written. Better to learn of a bad path before a long run than after
/// it.
Status check_outputs(const RunOptions& options, const RunHooks& hooks);

/// The trace, the dump and the screenshot. `note` hears how each went, since one that fails does not cost the others.
void write_results(Stage& stage, const RunOptions& options, std::optional<Trace>& trace,
                   FunctionRef<void(const Status&)> note);

}  // namespace shoal::detail::runner
