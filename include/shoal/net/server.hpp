#pragma once

#include <shoal/app/app.hpp>
#include <shoal/math/vector.hpp>
#include <shoal/net/prediction.hpp>
#include <shoal/net/protocol.hpp>
#include <shoal/net/secret.hpp>
#include <shoal/net/websocket.hpp>

#include <optional>

namespace shoal {

/// How a server runs.
struct ServerOptions {
    /// The address to listen on. For the default transport it is "HOST:PORT", in IPv4: other machines can reach
    /// "0.0.0.0:7777", and port 0 takes any that is free.
    std::string address = "127.0.0.1:7777";
    /// The password (pre-shared key) that clients need. Without one, anyone can join.
    Secret secret = {};
    int max_clients = 64;
    /// The bandwidth budget for each client, in bytes a second with all headers.
    int bandwidth = 60'000;
    /// The send rate, in snapshots a second. It is rounded to whole ticks, and lowered if a snapshot would get under
    /// about 400 bytes.
    int snapshot_rate = 30;
    /// The seconds of silence that end a connection.
    float timeout = 5;
    /// The seconds for which a disconnected client's seat is kept, unless the server fills up.
    float keep_seat = 120;
    /// The limit of lag compensation: the most seconds that `Server::seen_by` looks back.
    float max_rewind = 0.5F;
    /// What carries the packets, and gives `address` its meaning. Null stands for `enet_transport()`.
    std::shared_ptr<Transport> transport = {};
    /// If not empty, the "HOST:PORT" on which to listen for browsers too. They share the seats, secret and limits.
    std::string websocket_address = {};
    WebSocketOptions websocket = {};

    /// Offers each number as the setting "net." + its name.
    void add_to(Settings& settings);
};

/// The position and rotation that an entity had, as `Server::seen_by` gives them.
struct PastPose {
    vec3 position{0};
    quat rotation = no_rotation;
};

/// Singleton: an authoritative server's control over its clients. `serve` and `serve_rollback` add it; under
/// rollback only the addresses and `kick` may be called. An `id` is that of a Peer, and a
/// call for a peer that has been forgotten does nothing.
class Server {
public:
    static constexpr bool shoal_transient = true;

    /// The address on which the server listens, with the port that it got.
    const std::string& address() const;
    /// Where it listens for browsers, such as "ws://127.0.0.1:7777". Empty if it does not.
    const std::string& websocket_address() const;

    /// Makes a client the owner of an entity of a replicated kind, to control and predict; a default handle gives it
    /// none. The client gets that entity unquantized, and its viewpoint is the entity's Position. Any former owner
    /// loses the entity.
    void set_avatar(int id, Entity entity);
    /// Lets a client predict an entity of a replicated kind beside its avatar. Any number of clients may predict the
    /// same one. Each gets it unquantized in every snapshot, whatever its range. The error says that the client
    /// predicts `max_predicted_entities` already.
    Status predict(int id, Entity entity);
    /// Makes a client interpolate an entity again, be it one from `predict` or a predicted spawn.
    void stop_predicting(int id, Entity entity);
    /// Sets the centre of a client's area of interest, for as long as it has no avatar.
    void set_viewpoint(int id, vec3 point);

    /// Lag compensation: where an entity of a `remembered` kind was in the picture that a client saw when it chose this
    /// tick's input. Empty if the entity was not there yet.
    std::optional<PastPose> seen_by(int id, Entity entity) const;

    /// Sends a reliable message (RPC) to one client. The error says that the message is too large or not valid, or that
    /// the client is gone or has 4 MiB waiting.
    template <class T>
    Status send(int id, const T& message) {
        return send_value(id, type_info<T>, &message);
    }
    /// Sends a reliable message to every client. A client that has too much waiting loses its connection.
    template <class T>
    Status broadcast(const T& message) {
        return send_value(std::nullopt, type_info<T>, &message);
    }

    /// Ends a client's connection before the next tick, tells it why, and forgets it.
    void kick(int id, std::string_view reason);

private:
    friend class detail::net::ServerDriver;

    explicit Server(detail::net::ServerDriver& driver) : driver_(&driver) {}
    Status send_value(std::optional<int> id, const TypeInfo& type, const void* value);

    detail::net::ServerDriver* driver_;
};

/// Makes an app a server until the app ends, and adds the singletons Server, Peers, NetStats and LinkConditions. The
/// tick rate must be from 1 to 240. The error says why the server cannot listen, or which option is out of range.
Status serve(App& app, const Protocol& protocol, const ServerOptions& options = {});

}  // namespace shoal
