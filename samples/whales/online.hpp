#pragma once

#include <shoal/net.hpp>

#include "whales/whales.hpp"

// Whales over a network. A server is the same game with its Players from elsewhere, so what it records replays without
// one. A client swims its own whale with the same systems, and is shown the rest.
namespace whales {

/// A message to the server: a player asks for a round.
struct Start {};
SHOAL_REFLECT(Start);

/// A message to the clients: `Station::crew`.
struct Crew {
    std::vector<std::string> names;

    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Crew, names);

shoal::Protocol protocol();

shoal::Status check_seats(const shoal::ServerOptions& options);

/// For an app that has the Plugin. The id of a client is the place of its whale.
shoal::Status open_server(shoal::App& app, const shoal::ServerOptions& options);

/// In place of the Plugin. Unless its Station is manned, the computer plays.
shoal::Status join_server(shoal::App& app, const shoal::ClientOptions& options);

}  // namespace whales
