#pragma once

#include <shoal/app/app.hpp>
#include <shoal/net/protocol.hpp>
#include <shoal/net/secret.hpp>

namespace shoal {

namespace groups {
/// On a client only: after the ticks of a frame, when replicated entities have the values that are to be shown, and
/// before their matrices are made. Give newcomers their looks here.
inline constexpr std::string_view replicas = "replicas";
}  // namespace groups

/// Whom a client joins, and as who.
struct ClientOptions {
    /// "HOST:PORT", in IPv4.
    std::string address = "127.0.0.1:7777";
    Secret secret = {};
    /// Up to 32 characters of UTF-8, and no control characters. Without one, the server makes one up.
    std::string name = {};
    /// Whoever comes with the same gets this client's seat, so make it random and keep it private. Each server sees
    /// only a hash of it and its own address. Without one, only this app can return to its seat.
    std::string identity = {};
    /// For how many seconds it tries to connect, at first and after each time-out.
    float patience = 10;
};

/// What `join` would say of a name.
Status check_player_name(std::string_view name);

/// Singleton: only a client has one.
class Client {
public:
    static constexpr bool shoal_transient = true;

    /// Frames run ticks only while it is playing.
    enum class State : std::uint8_t { connecting, playing, reconnecting, closed };

    State state() const;
    /// Why it is reconnecting or closed, as one line of plain text.
    const std::string& reason() const;

    /// `source(World&)` returns the protocol's input. It is asked once for each new tick, and not while resimulating.
    template <class F>
    void set_input(F source) {
        using T = std::invoke_result_t<F&, World&>;
        set_source(type_info<T>, [read = std::move(source)](World& world, void* value) mutable {
            *static_cast<T*>(value) = read(world);
        });
    }

    /// The error says that the message is too large or not valid, that there is no connection, or that the client has
    /// gone past 64 messages or 64 KiB a second for a while. A tick that is run again after a correction sends nothing.
    template <class T>
    Status send(const T& message) {
        return send_value(type_info<T>, &message);
    }

    /// Says goodbye, as the end of the app does. The world stays as it is.
    void leave();
    /// Leaves, and joins anew, as a menu's "try again" would. The error is about the options, and changes nothing.
    Status rejoin(const ClientOptions& options);

private:
    friend class detail::net::ClientSide;

    explicit Client(detail::net::ClientSide& side) : side_(&side) {}
    void set_source(const TypeInfo& type, Function<void(World&, void*)> source);
    Status send_value(const TypeInfo& type, const void* value);

    detail::net::ClientSide* side_;
};

/// Makes an app a client, and adds the singletons Client, Peers, NetStats and LinkConditions. It connects during the
/// next frames. The error is about the options; what the server says comes as `Client::reason`.
Status join(App& app, const Protocol& protocol, const ClientOptions& options = {});

}  // namespace shoal
