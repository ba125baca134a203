#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace shoal {

/// A network transport: what carries packets between a server and its clients, such as UDP, WebSocket or a relay
/// service. Choose one with `ServerOptions::transport` and `ClientOptions::transport`. To write one, implement this
/// class, which makes endpoints, and Transport::Endpoint, which holds connections.
///
/// A transport only moves bytes. The handshake, encryption, replay protection, the acknowledgement of snapshots,
/// keep-alives, time-outs, reconnection, rate limits and LinkConditions all lie above it, and hold for every transport.
/// What is left to it is to survive whatever a stranger sends it, with bounded memory and work.
///
/// Ownership: options share the transport, and a server or a client keeps it alive for as long as its endpoint. One
/// transport may serve any number of them.
///
/// Threads: these functions are called by `serve`, `join` and `Client::rejoin`, on the caller's thread. They need a
/// lock only if apps on different threads share the transport.
///
/// Errors: an Error reaches the caller of those three unchanged, so it should name the address and the cause.
class Transport {
public:
    /// Names a connection within one endpoint, which never uses an id twice. Zero names no connection.
    using ConnectionId = std::uint64_t;

    /// How a packet is delivered. It always arrives whole and by itself, so a transport over a byte stream must frame
    /// it. There is no order between a reliable packet and an unreliable one.
    enum class Delivery : std::uint8_t {
        /// The packet arrives exactly once, after every earlier reliable one, unless the connection ends first.
        reliable,
        /// The packet may be lost, repeated or reordered. A transport may also deliver it reliably, at the price of
        /// delay when the network loses something.
        unreliable
    };

    /// The most bytes in a reliable packet that Shoal sends. A transport should not buffer a larger one from a peer.
    static constexpr std::size_t max_reliable_bytes = 256 * 1024 + 64;
    /// The most bytes in an unreliable packet that Shoal sends. With UDP's headers it fits an MTU of 1,280.
    static constexpr std::size_t max_unreliable_bytes = 1204;

    /// What `Endpoint::poll` reports. A connection's events are `connected`, its packets, and then `disconnected`.
    struct Event {
        enum class Kind : std::uint8_t {
            /// A client has connected to this server, or this client's `connect` has succeeded.
            connected,
            /// The other side has closed the connection, or it has broken. A `connect` that fails may report this with
            /// no `connected` before it, or report nothing.
            disconnected,
            /// A packet that was sent with Delivery::reliable has arrived.
            reliable,
            /// A packet that was sent with Delivery::unreliable has arrived.
            unreliable
        };

        Kind kind = Kind::disconnected;
        ConnectionId connection = 0;
        /// The packet, if the event is one. The handler may move from it.
        std::string bytes = {};
    };

    /// The bytes that an endpoint has moved since it was made, with whatever headers it knows of. NetStats shows them.
    struct Traffic {
        std::uint64_t sent = 0;
        std::uint64_t received = 0;
    };

    /// The socket of one server or client, with its connections. No function may block, and none returns an error: a
    /// connection that fails is `disconnected`. A call for a connection that has ended, or for 0, does nothing.
    ///
    /// Threads: calls to one endpoint never overlap, but may come from any of the app's threads. A transport with a
    /// thread or callbacks of its own queues their events for `poll`.
    ///
    /// The destructor ends all connections. Packets that were flushed before it should still go out, since they say
    /// why; the other side need not get `disconnected`.
    class Endpoint {
    public:
        Endpoint() = default;
        Endpoint(const Endpoint&) = delete;
        Endpoint& operator=(const Endpoint&) = delete;
        virtual ~Endpoint() = default;

        /// On a client: closes any earlier connection, and starts one to an address that `resolve` has returned.
        /// Returns its id, or 0 if it cannot start now. A client tries again two seconds later if nothing comes of it.
        virtual ConnectionId connect(std::string_view address) = 0;
        /// Ends a connection at once: `poll` reports nothing more of it. The other side should get `disconnected`, and
        /// may lose the packets that it has not polled yet.
        virtual void close(ConnectionId connection) = 0;

        /// Sends a copy of `bytes`, at the latest in the next `flush`. Shoal sends only after `connected`, and never an
        /// empty packet. A reliable packet that has to wait is queued; an unreliable one may be dropped.
        virtual void send(ConnectionId connection, Delivery delivery, std::string_view bytes) = 0;
        /// Puts what has been sent on its way. It is called at least at the end of each frame.
        virtual void flush() = 0;
        /// Calls `handle` for the events that are waiting, at the start of each frame. Under a flood, it leaves some
        /// for the next call. `handle` may call any function of the endpoint but `poll`, `flush` and `connect`.
        ///
        /// `now` is the sum of the app's frames, in seconds. Shoal ends a silent connection by that clock after 60
        /// seconds at most, so any time-out of the transport's own should be longer.
        virtual void poll(double now, FunctionRef<void(Event&)> handle) = 0;

        /// The bytes of reliable packets that were sent on a connection and are not yet delivered, as far as the
        /// transport can tell; 0 once it has ended. This is the back pressure: Shoal keeps it to about 4 MiB.
        virtual std::size_t backlog(ConnectionId connection) const = 0;
        virtual Traffic traffic() const = 0;

        /// On a server: the address that it listens on, as `Server::address` gives it.
        virtual std::string local_address() const = 0;
        /// On a server: the address of a connection's client, for PeerEvent; any text if the connection has ended. The
        /// part before the last colon, or all if there is none, names the *host* for the limits on new connections.
        virtual std::string remote_address(ConnectionId connection) const = 0;
    };

    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    /// Makes a server's endpoint, which accepts connections at `ServerOptions::address`. It should have room for
    /// `max_clients` connections, and for 64 more that are in their handshake.
    virtual Result<std::unique_ptr<Endpoint>> listen(std::string_view address, std::size_t max_clients) = 0;
    /// Makes a client's endpoint, which has one connection at a time and accepts none.
    virtual Result<std::unique_ptr<Endpoint>> open() = 0;
    /// Checks `ClientOptions::address`, and returns the form of it to connect to. This may block, to look up a name. A
    /// client's identity is hashed with the result, so one server should always resolve to the same text.
    virtual Result<std::string> resolve(std::string_view address) = 0;
};

/// Makes the default transport: ENet, over UDP and IPv4. Its addresses are "HOST:PORT".
std::shared_ptr<Transport> enet_transport();

/// Makes an in-memory (loopback) transport, for tests and for a server with clients in one process. Give the same one
/// to all of them; their apps may run on different threads. An address is any name that is not empty.
///
/// It uses no socket and no clock: a packet arrives in the receiver's next frame, in order. Only a receiver that has
/// left 4,096 events unpolled loses unreliable packets. Each client counts as a host of its own.
std::shared_ptr<Transport> memory_transport();

}  // namespace shoal
