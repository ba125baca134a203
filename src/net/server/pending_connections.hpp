#pragma once

#include <shoal/net/server.hpp>

#include <map>

#include "net/packets/handshake_codec.hpp"
#include "net/security/rate_limit.hpp"
#include "net/security/secure_channel.hpp"
#include "net/transport/link_simulator.hpp"

namespace shoal::detail::net {

/// The server's half of the handshake. It holds the connections that have no seat: those still in their handshake, and
/// those that were refused or dropped, which linger so that the reason can reach them.
class PendingConnections {
public:
    /// A client that has proved that it has the secret.
    struct VerifiedClient {
        ConnectionId connection;
        SecureChannel channel;
        JoinRequest join_request;
    };

    /// Each refusal is reported to `world` as a PeerEvent.
    PendingConnections(World& world, const Secret& secret, SimulatedLink& link)
        : world_(world), secret_(secret), link_(link) {}

    /// Handles an event of a connection that has no seat. Returns the client if the event completes its handshake.
    std::optional<VerifiedClient> handle_event(const TransportEvent& event, double now);
    void refuse(VerifiedClient& verified, std::string_view reason, double now);
    /// Ignores a connection from now on, and closes it once its last packets have had time to arrive.
    void linger(ConnectionId connection, double now);
    /// Closes the connections whose handshake has timed out, or that have lingered long enough.
    void close_expired(double now);

private:
    struct Pending {
        double deadline = 0;
        std::string host;
        bool lingering = false;
        /// The encrypted channel, which is null until the client's Hello has arrived.
        std::unique_ptr<SecureChannel> channel = {};
        double challenged_at = 0;
    };

    /// The host of a connection's client, by which new connections are limited: its address without the port.
    std::string host_of(ConnectionId connection) const;
    /// Whether the limits on pending connections allow another from `host`. If so, counts it against the rate limits.
    bool admits(const std::string& host, double now);
    void receive_hello(ConnectionId connection, Pending& pending, std::string_view packet, double now);
    std::optional<VerifiedClient> receive_join_request(ConnectionId connection, Pending& pending,
                                                       std::string_view packet, double now);
    void send_refusal(ConnectionId connection, std::string_view packet, std::string_view reason, double now);

    World& world_;
    Secret secret_;
    SimulatedLink& link_;
    std::map<ConnectionId, Pending> connections_;
    /// The rate limit on new connections. Each costs a key exchange, and may be a guess at the secret.
    TokenBucket rate_limit_{64, 512};
    /// The rate limit on new connections for each host that has connected lately.
    std::map<std::string, TokenBucket> host_rate_limits_;
};

}  // namespace shoal::detail::net
