#pragma once

#include <shoal/ecs/entity.hpp>
#include <shoal/net/detail/sent_type.hpp>

#include <array>
#include <cstring>
#include <string>
#include <vector>

namespace shoal {

/// A client that has joined.
class Peer {
public:
    /// The peer id, from 0 to under `ServerOptions::max_clients`. A client keeps its id when it reconnects. The id may
    /// go to another client as soon as this one has been forgotten.
    int id = 0;
    /// The player's name, in UTF-8 without control characters. Two peers may have the same name.
    std::string name;
    /// The entity of this world that the peer controls, or the default handle if it has none.
    Entity avatar;
    double round_trip_ms = 0;

    /// The peer's input for this tick. T must be the protocol's input type.
    template <class T>
    T input() const {
        SHOAL_REQUIRE(input_type_ && *input_type_ == type_info<T>, type_info<T>.name, " is not the protocol's input");
        T value;
        std::memcpy(static_cast<void*>(&value), input_.data(), sizeof(T));
        return value;
    }

private:
    friend class detail::net::CompiledProtocol;

    const TypeInfo* input_type_ = nullptr;
    std::array<std::byte, detail::net::max_input_bytes> input_ = {};
};

/// Singleton: the connected players and their inputs, set before each tick on a server and on a client. So one system
/// that steers each peer's avatar by its input is both the server's rule and the client's prediction.
struct Peers {
    static constexpr bool shoal_transient = true;

    /// On a server, every connected client, in the order of their ids. On a client, only itself, while it is connected.
    std::vector<Peer> all;
    /// Whether a client is running this tick again, for reconciliation with the server. All that the tick does to the
    /// world is then taken back, but for the predicted entities and their replicated fields. What it does outside the
    /// world would happen twice.
    bool resimulating = false;
};

/// An event on a server: a client has connected, disconnected or been refused.
struct PeerEvent {
    static constexpr bool shoal_transient = true;

    enum class Kind : std::uint8_t {
        joined,
        /// The client has disconnected. Its seat and its avatar are kept for it.
        left,
        /// The client has reconnected to the seat that was kept for it.
        returned,
        /// The client's seat is free for another.
        forgotten,
        /// The client was not let in. It never had a seat, so it has no id.
        refused,
        /// Under rollback: the client's world has come to differ from the server's.
        desynced
    };

    Kind kind = Kind::joined;
    int id = -1;
    std::string name = {};
    std::string address = {};
    /// Why the client has left, or was refused.
    std::string reason = {};
    Entity avatar = {};
};

}  // namespace shoal
