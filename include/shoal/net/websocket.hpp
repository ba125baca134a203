#pragma once

#include <shoal/net/transport.hpp>

#include <vector>

namespace shoal {

/// Who may open a WebSocket to a server, and how.
struct WebSocketOptions {
    /// The origins of the pages that may connect, such as "https://example.org". With none, only pages from "localhost"
    /// and "127.0.0.1" may. A client that is no browser names no origin, and may always.
    std::vector<std::string> origins = {};
    /// The PEM files of a certificate chain and its private key. With them the server speaks "wss://", which a page on
    /// HTTPS needs. A build for Windows has no TLS.
    std::string certificate_file = {};
    std::string key_file = {};
};

/// Makes the transport that browsers have. A server listens on "HOST:PORT", over TCP and IPv4. A client's address is
/// "ws://HOST:PORT", and in a browser also "wss://HOST:PORT", or either with a path. Every packet is delivered in
/// order, so one that the network loses delays those behind it.
std::shared_ptr<Transport> websocket_transport(WebSocketOptions options = {});

}  // namespace shoal
