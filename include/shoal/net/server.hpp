#pragma once

#include <shoal/app/app.hpp>
#include <shoal/math/vector.hpp>
#include <shoal/net/protocol.hpp>
#include <shoal/net/secret.hpp>

#include <optional>

namespace shoal {

/// How a server runs.
struct ServerOptions {
    /// "HOST:PORT", in IPv4. Others can reach "0.0.0.0:7777", and port 0 takes any that is free.
    std::string address = "127.0.0.1:7777";
    Secret secret = {};
    int max_clients = 64;
    /// To each client, in bytes a second with all headers.
    int bandwidth = 60'000;
    /// A second. It is rounded to whole ticks, and lowered if a snapshot would get under about 400 bytes.
    int snapshot_rate = 30;
    /// In seconds: the silence that ends a connection, how long the seat is then kept unless the server fills up, and
    /// how far back `Server::seen_by` looks at most.
    float timeout = 5;
    float keep_seat = 120;
    float max_rewind = 0.5F;

    /// Offers each number as the setting "net." + its name.
    void add_to(Settings& settings);
};

/// Where an entity was.
struct PastPose {
    vec3 position{0};
    quat rotation = no_rotation;
};

/// Singleton: only a server has one. An `id` is that of a Peer, and a call for one that has been forgotten does
/// nothing.
class Server {
public:
    static constexpr bool shoal_transient = true;

    /// On which it listens, with the port that it got.
    const std::string& address() const;

    /// Gives a client an entity of a replicated kind to control and predict, or with a default handle, none. It then
    /// gets that entity unrounded, and looks from its Position. Whoever had the entity before loses it.
    void set_avatar(int id, Entity entity);
    /// From where a client looks while it has no avatar.
    void set_viewpoint(int id, vec3 point);

    /// Where an entity of a `remembered` kind was in the picture that a client had when it chose this tick's input.
    /// Empty if it was not there yet.
    std::optional<PastPose> seen_by(int id, Entity entity) const;

    /// The error says that the message is too large or not valid, or that the client is gone or has 4 MiB waiting.
    template <class T>
    Status send(int id, const T& message) {
        return send_value(id, type_info<T>, &message);
    }
    /// To all. A client that has too much waiting loses its connection.
    template <class T>
    Status broadcast(const T& message) {
        return send_value(std::nullopt, type_info<T>, &message);
    }

    /// Ends a client's connection before the next tick, tells it why, and forgets it.
    void kick(int id, std::string_view reason);

private:
    friend class detail::net::ServerSide;

    explicit Server(detail::net::ServerSide& side) : side_(&side) {}
    Status send_value(std::optional<int> id, const TypeInfo& type, const void* value);

    detail::net::ServerSide* side_;
};

/// Makes an app a server until it ends, and adds the singletons Server, Peers, NetStats and LinkConditions. Its tick
/// rate must be from 1 to 240. The error says why it cannot listen, or which option is out of range.
Status serve(App& app, const Protocol& protocol, const ServerOptions& options = {});

}  // namespace shoal
