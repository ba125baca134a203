#pragma once

#include <shoal/net.hpp>

#include "glue/net_runner/online_options.hpp"

namespace shoal::detail::net_runner {

/// What one client is told, beside the standard flags.
struct ClientSetup {
    ClientOptions client;
    ServerInfo server;
    /// For rollback: the sample or the scene file to build the world from. Empty for the main game's own scene.
    std::string scene = {};
    /// The client's number in this process, from 0, which varies the seed of its simulated link.
    int number = 0;
    bool is_bot = false;
    /// Set for the client of a player who hosts.
    std::string hosting_notice = {};
};

/// One client: a run in real time whose world comes from the server. For replication, the program must have an
/// OnlineGame.
class ClientRun final : public cli::Run {
public:
    ClientRun(const cli::Program& program, const cli::RunOptions& options, ClientSetup setup);

    /// After each frame: reports changes of the connection, and quits when there is no more to do.
    void follow_connection();

    bool has_quit() { return app().world().singleton<const Quit>().requested; }
    bool has_failed() const { return connection_ == Client::State::closed; }
    bool has_played() const { return ticks_played_ > 0; }
    /// The number by which the server's log names this client.
    Stat player_number() const { return {online_game_or_defaults(games()).player_noun, peer_id_ + 1}; }

private:
    /// A program of just the client's side of the replicated game, with no scene.
    static cli::Program replicated_program(cli::Program program, std::function<void(App&, const OnlineGame&)> connect);

    void connect_for_replication(App& app, const OnlineGame& game);
    Status check_usage() override;
    Status before_first_tick() override;
    /// Whether the client has this setting, and the server's world will not replace its value.
    bool may_set(const Assignment& setting);
    bool has_played_enough() const { return asked_.ticks && ticks_played_ >= *asked_.ticks; }

    cli::RunOptions asked_;
    ClientSetup setup_;
    /// What `join` said of the client's options.
    Status joined_;
    Client::State connection_ = Client::State::connecting;
    int peer_id_ = 0;
    std::int64_t ticks_played_ = 0;
    double seconds_since_failure_ = 0;
    bool has_left_ = false;
    bool has_told_of_waiting_ = false;
};

}  // namespace shoal::detail::net_runner
