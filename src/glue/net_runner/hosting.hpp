#pragma once

#include "glue/net_runner/online_options.hpp"

namespace shoal::detail::net_runner {

/// An ordinary run from which the player can host, by `--host` or the OnlineMenu, or join, and to which they come back.
/// A listen server runs on a thread of its own, so that the host's slow frames delay no other player, and the host
/// joins it like any other client. The program must outlive the task.
std::unique_ptr<cli::Task> make_hosting_task(const cli::Program& program, cli::RunOptions options,
                                             OnlineOptions online);

}  // namespace shoal::detail::net_runner
