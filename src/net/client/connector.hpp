#pragma once

#include <shoal/net/client.hpp>

#include "net/packets/handshake_codec.hpp"
#include "net/security/secure_channel.hpp"
#include "net/transport/link_simulator.hpp"

namespace shoal::detail::net {

/// The client's half of the handshake. It connects and retries until it is welcomed, is refused or runs out of
/// patience.
class Connector {
public:
    /// A connection whose handshake has succeeded.
    struct Joined {
        ConnectionId connection;
        SecureChannel channel;
        Welcome welcome;
    };

    /// An endpoint, and the address of the server as its transport has resolved that.
    struct Route {
        OwnedEndpoint endpoint;
        std::string address;
    };

    /// Checks a client's options, and opens an endpoint of their transport.
    static Result<Route> open(const ClientOptions& options);
    /// Checks a client's options, and returns the server's address as `transport` resolves it.
    static Result<std::string> check(const ClientOptions& options, Transport& transport);

    Connector(SimulatedLink& link, const std::string& address, const ClientOptions& options,
              std::span<const ManifestEntry> manifest, Role role = Role::player);

    /// Starts a new attempt if one is due; call it after each poll while there is no session. The error says that the
    /// patience has run out, which counts from the first call, and again from the first call after joining.
    Status update(double now);
    /// Handles an event from the transport. Returns the connection once the server has welcomed it. The error is the
    /// server's refusal, or says that its answer was malformed.
    Result<std::optional<Joined>> handle_event(const TransportEvent& event, double now);
    /// Abandons the attempt in progress, if there is one.
    void disconnect();

private:
    Result<std::optional<Joined>> receive_reply(std::string_view packet, double now);
    Error refusal(const std::optional<std::string>& reason) const;

    SimulatedLink& link_;
    std::string address_;
    Secret secret_;
    float patience_;
    JoinRequest join_request_;

    std::optional<double> deadline_;
    double next_attempt_ = 0;
    ConnectionId connection_ = 0;
    SessionKeys::KeyPair key_pair_ = {};
    /// The encrypted channel, which is null until the server's Challenge has arrived.
    std::unique_ptr<SecureChannel> channel_;
    double requested_at_ = 0;
};

}  // namespace shoal::detail::net
