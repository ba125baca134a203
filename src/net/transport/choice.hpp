#pragma once

#include <shoal/net/server.hpp>

#include "net/transport/link_simulator.hpp"

// Which transports a server and a client use.
namespace shoal::detail::net {

/// `chosen`, or if that is null, the one that goes with an address. The same address gives the same object.
std::shared_ptr<Transport> transport_for(const std::shared_ptr<Transport>& chosen, std::string_view address);

/// A server's endpoint, which has its WebSockets too if it takes any.
struct Listener {
    OwnedEndpoint owned;
    std::string websocket_address = {};
};

Result<Listener> open_listener(const ServerOptions& options, std::size_t max_clients);

}  // namespace shoal::detail::net
