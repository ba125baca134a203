#pragma once

#include <shoal/app/app.hpp>
#include <shoal/net/protocol.hpp>
#include <shoal/net/secret.hpp>
#include <shoal/net/transport.hpp>

namespace shoal {

namespace groups {
/// A group of systems that runs on a client only: after the ticks of a frame, when replicated entities have their
/// interpolated values, and before their matrices are made. Give new entities their looks here.
inline constexpr std::string_view replicas = "replicas";
}  // namespace groups

/// Which server a client connects to, and as which player.
struct ClientOptions {
    /// The server's address. For the default transport it is "HOST:PORT", in IPv4, or "ws://HOST:PORT".
    std::string address = "127.0.0.1:7777";
    /// The server's password (pre-shared key), if it has one.
    Secret secret = {};
    /// The player's name: up to 32 characters of UTF-8, with no control characters. If it is empty, the server makes
    /// one up.
    std::string name = {};
    /// A reconnect token: any client with the same identity gets this client's seat, so make it random and keep it
    /// private. A server sees only a hash of it and the server's address. If it is empty, only this app can return to
    /// its seat.
    std::string identity = {};
    /// The connect time-out: for how many seconds the client tries to connect, at first and after losing a connection.
    float patience = 10;
    /// What carries the packets, which must match the server's. Null stands for `enet_transport()`, or in a browser
    /// and for "ws://" for `websocket_transport()`.
    std::shared_ptr<Transport> transport = {};
    /// Whether to watch a rollback session without playing in it.
    bool spectator = false;
};

/// Checks a player's name as `join` would.
Status check_player_name(std::string_view name);

/// Singleton: a client's connection to its server. `join` and `join_rollback` add it.
class Client {
public:
    static constexpr bool shoal_transient = true;

    /// The state of the connection. Frames run ticks only while it is `playing`.
    enum class State : std::uint8_t { connecting, playing, reconnecting, closed };

    State state() const;
    /// Why the client is reconnecting or closed, or what it still waits for, as one line of plain text.
    const std::string& reason() const;

    /// Sets where the player's input comes from: `source(World&)` returns the protocol's input type. It is called once
    /// for each new tick, and not while resimulating. This and `send` are for replication only.
    template <class F>
    void set_input(F source) {
        using T = std::invoke_result_t<F&, World&>;
        set_source(type_info<T>, [read = std::move(source)](World& world, void* value) mutable {
            *static_cast<T*>(value) = read(world);
        });
    }

    /// Sends a reliable message (RPC) to the server. The error says that the message is too large or not valid, that
    /// there is no connection, or that the client has gone past 64 messages or 64 KiB a second for a while. A tick that
    /// is resimulated after a correction sends nothing.
    template <class T>
    Status send(const T& message) {
        return send_value(type_info<T>, &message);
    }

    /// Disconnects from the server, as the end of the app does. The world stays as it is.
    void leave();
    /// Disconnects and joins anew, as a menu's "try again" would. The options may name another server or transport.
    /// After an error, which is about the options, the client goes on as it was.
    Status rejoin(const ClientOptions& options);

private:
    friend class detail::net::ClientDriver;

    explicit Client(detail::net::ClientDriver& driver) : driver_(&driver) {}
    void set_source(const TypeInfo& type, Function<void(World&, void*)> source);
    Status send_value(const TypeInfo& type, const void* value);

    detail::net::ClientDriver* driver_;
};

/// Makes an app a client, and adds the singletons Client, Peers, NetStats and LinkConditions. The client connects
/// during the next frames. The error is about the options; a refusal by the server comes later, as `Client::reason`.
Status join(App& app, const Protocol& protocol, const ClientOptions& options = {});

}  // namespace shoal
