#pragma once

#include <shoal/app/online_menu.hpp>
#include <shoal/net/protocol.hpp>
#include <shoal/net/server.hpp>

#include <functional>
#include <string>

namespace shoal {

/// How a game is played over a network. Put one in `Game::extensions`, and a program that links both the runner and net
/// has the subcommands `serve` and `join`.
struct OnlineGame {
    Protocol protocol;

    /// Adds the server's systems. It follows the game's `build`, scene and `start`, and the app is a server already.
    std::function<void(App& app, const ServerOptions& options)> server = {};
    /// Adds the client's systems, and calls `Client::set_input`. It takes the place of the game's `build`, scene and
    /// `start`, and the app is a client already. The game's `view` and `stats` are used as ever.
    std::function<void(App& app)> client = {};
    /// The defaults of the "net." settings, and the transport, which `join` uses too. The address and the secret come
    /// from the command line, so leave those two as they are.
    ServerOptions server_options = {};
    /// Refuses "net." settings that the game cannot work with, such as more clients than it has places.
    std::function<Status(const ServerOptions& options)> check_options = {};

    /// What the server's log, `--help` and the client's summary call a player.
    std::string player_noun = "player";
    /// Whether a player can host from inside the game (a listen server), through the singleton `OnlineMenu`.
    bool can_host = false;
};

}  // namespace shoal
