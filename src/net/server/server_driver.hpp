#pragma once

#include <shoal/net/server.hpp>

#include "net/driver.hpp"
#include "net/server/pending_connections.hpp"
#include "net/server/predicted_set.hpp"
#include "net/server/seated_client.hpp"
#include "net/transport/choice.hpp"

namespace shoal::detail::net {

/// What a server does in either mode: it listens, gives clients their seats, and ends their connections.
class ServerDriver : public NetDriver {
public:
    /// A player's place on the server, indexed by peer id. A seat outlasts a connection, so that its client can
    /// reconnect.
    struct Seat {
        bool taken = false;
        Key token = {};
        std::string name = {};
        std::string address = {};
        Entity avatar = {};
        vec3 viewpoint{0};
        PredictedSet predicted = {};
        /// The seat's connection. Null while the client is away, which it has been since `left_at`.
        std::unique_ptr<SeatedClient> client = {};
        double left_at = 0;
        /// Set by `Server::kick`: why the client is to be removed before the next tick.
        std::optional<std::string> kick_reason = {};
        /// Whether a message did not fit in the client's backlog, so that the client must lose its connection.
        bool backlog_overflowed = false;
    };

    /// Checks the options and the app's tick rate, and makes an endpoint for this many clients.
    static Result<Listener> listen(const App& app, const ServerOptions& options, int seats);

    ~ServerDriver() override;

    const std::string& address() const { return address_; }
    const std::string& websocket_address() const { return websocket_address_; }

    /// Returns the seat with a peer id, or null if no client has that seat.
    Seat* seat(int id) { return id >= 0 && id < std::ssize(seats_) && seats_[id].taken ? &seats_[id] : nullptr; }

    // These four fail a check unless the server is one of replication.
    virtual void set_avatar(int id, Entity entity);
    virtual Status set_predicted(int id, Entity entity, bool is_predicted);
    virtual std::optional<PastPose> seen_by(int id, Entity entity);
    virtual Status send_message(std::optional<int> id, const TypeInfo& type, const void* value);

protected:
    ServerDriver(App& app, const Protocol& protocol, ServerOptions options, Listener listener, int seats);

    /// The tick that the server runs next.
    virtual Tick next_tick() const = 0;
    /// The answer to a query.
    virtual ServerInfo info() = 0;
    /// The seats of which a client may have one. The error is why it is refused.
    virtual Result<std::span<Seat>> seats_for(const JoinRequest& join_request) = 0;
    virtual std::unique_ptr<SeatedClient> make_client(int id, ConnectionId connection, SecureChannel channel) = 0;
    /// Called when a seat's connection has begun or ended.
    virtual void on_seat_changed(int /*id*/) {}

    /// Ends the connections that have timed out, and frees the seats that have been kept long enough.
    void after_receiving() override;
    /// Updates the averages over the clients in NetStats.
    void before_sending() override;

    SeatedClient::Context client_context() { return {protocol_, options_, link_, dt(), interval_}; }
    /// Removes the clients that were kicked or whose backlog has overflowed, and lists the rest in the Peers singleton.
    std::span<Peer> list_peers();
    /// Ends a seat's connection, and keeps the seat. With `tell`, the client is sent the reason and does not reconnect.
    void disconnect(int id, const std::string& reason, bool tell);
    void announce(PeerEvent::Kind kind, int id, std::string_view reason = {});

    const ServerOptions options_;
    /// The ticks between two sends to one client.
    const int interval_;
    std::vector<Seat> seats_;

private:
    void handle_event(TransportEvent& event) final;
    void timed(FunctionRef<void()> work) final;
    void admit(PendingConnections::VerifiedClient& verified);
    void forget(int id);

    const std::string address_;
    const std::string websocket_address_;
    PendingConnections pending_{world_, options_.secret, link_};
    std::map<ConnectionId, int> seated_;
};

}  // namespace shoal::detail::net
