#pragma once

#include <shoal/runner/run.hpp>

namespace shoal::detail::runner {

/// Fails if writing `path` would replace a file that the run has read, or that one of its plugins holds open.
/// `may_replace` is an input that this output is allowed to replace, as `--save` may the file of `--load`.
Status check_not_in_use(const std::string& path, const RunHooks& hooks,
                        const std::optional<std::string>& may_replace = {});

/// Checks that every output file of a run is not in use and can be created, so that a bad path is found before a long
/// run and not after it.
Status check_outputs(const cli::RunOptions& options, const RunHooks& hooks);

}  // namespace shoal::detail::runner
