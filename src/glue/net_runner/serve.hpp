#pragma once

#include "glue/net_runner/online_options.hpp"

namespace shoal::detail::net_runner {

/// Adds the "net." and "link." settings. Every run of an online game has them, so that a server's scenes and
/// recordings, which name them, also run offline.
void add_server_settings(App& app, const OnlineGame& game);

/// The `serve` command: a headless run in real time that listens for clients, and logs who comes and goes.
class ServerRun final : public cli::Run {
public:
    ServerRun(const cli::Program& program, const cli::RunOptions& options, OnlineOptions online);

private:
    bool uses_rollback();
    Status check_usage() override;
    Status before_first_tick() override;
    double seconds_between_ticks() override;

    OnlineOptions online_;
    /// The scene's name, for messages.
    std::string scene_;
    /// The first of the flags that need a simulated world, which a relay lacks. Empty if there is none.
    std::string world_flag_;
};

}  // namespace shoal::detail::net_runner
