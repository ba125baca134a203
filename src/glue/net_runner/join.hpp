#pragma once

#include "glue/net_runner/online_options.hpp"

namespace shoal::detail::net_runner {

/// The `join` command. It asks the server what it plays, and then runs one client of that game, or with `--bots`
/// several, which take turns in each frame. A client of the player's own listen server gets `hosting_notice` in its
/// OnlineMenu, and passes over the settings that were meant for that server. The program must outlive the task.
std::unique_ptr<cli::Task> make_join_task(const cli::Program& program, cli::RunOptions options, OnlineOptions online,
                                          std::string hosting_notice = {});

}  // namespace shoal::detail::net_runner
