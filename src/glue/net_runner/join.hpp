#pragma once

#include "glue/net_runner/online_options.hpp"

namespace shoal::detail::net_runner {

/// The `join` command: one client of `game`, or with `--bots` several, which take turns in each frame. A client of the
/// player's own listen server gets `hosting_notice` in its HostingMenu. The program and the game must outlive the task.
std::unique_ptr<cli::Task> make_join_task(const cli::Program& program, const Game& game, cli::RunOptions options,
                                          OnlineOptions online, std::string hosting_notice = {});

}  // namespace shoal::detail::net_runner
