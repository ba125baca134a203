#pragma once

#include <shoal/net.hpp>

#include "whales/whales.hpp"

// Whales over a network. A server is the same game with its Players from elsewhere, so what it records replays without
// one. A client swims its own whale with the same systems, and is shown the rest.
namespace whales {

/// A message to the server: a player asks for a round.
struct Start {};
SHOAL_REFLECT(Start);

/// A message to the clients: the names of the players, by place.
struct Crew {
    std::vector<std::string> names;

    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Crew, names);

shoal::Protocol protocol();

/// Refuses more clients than a pod has places.
shoal::Status check_seats(const shoal::ServerOptions& options);

/// Adds the server's side to an app that has the Plugin and is a server. A client's id is the place of its whale.
void add_server(shoal::App& app, const shoal::ServerOptions& options);

/// Adds the client's side, in place of the Plugin, to an app that is a client. Unless its LocalPlayer is is_human, the
/// computer plays.
void add_client(shoal::App& app);

/// For a program without the runner, such as a test: `shoal::serve`, and then `add_server`.
shoal::Status open_server(shoal::App& app, const shoal::ServerOptions& options);

/// For a program without the runner: `shoal::join`, and then `add_client`.
shoal::Status join_server(shoal::App& app, const shoal::ClientOptions& options);

}  // namespace whales
