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
    /// From 0 to under `ServerOptions::max_clients`. It is the same when the client comes back, and may be another's
    /// as soon as it has been forgotten.
    int id = 0;
    /// UTF-8 without control characters. Two peers may have the same.
    std::string name;
    /// What it controls, in this world, if anything.
    Entity avatar;
    double round_trip_ms = 0;

    /// For this tick. T is the protocol's input.
    template <class T>
    T input() const {
        SHOAL_REQUIRE(input_type_ && *input_type_ == type_info<T>, type_info<T>.name, " is not the protocol's input");
        T value;
        std::memcpy(static_cast<void*>(&value), input_.data(), sizeof(T));
        return value;
    }

private:
    friend class detail::net::Contract;

    const TypeInfo* input_type_ = nullptr;
    std::array<std::byte, detail::net::max_input_bytes> input_ = {};
};

/// Singleton, on both sides, set before each tick. A system that steers each peer's avatar by its input is therefore
/// both the server's rule and the client's prediction.
struct Peers {
    static constexpr bool shoal_transient = true;

    /// On a server, all who are connected, by id. On a client, itself while it is.
    std::vector<Peer> all;
    /// Whether a client is running this tick again, after a correction. All that it does to the world is then taken
    /// back, but for the avatar's replicated fields. What it does outside the world, it would do twice.
    bool resimulating = false;
};

/// An event on a server.
struct PeerEvent {
    static constexpr bool shoal_transient = true;

    enum class Kind : std::uint8_t {
        joined,
        /// Its seat and its avatar are kept for it.
        left,
        returned,
        /// Its seat is free for another.
        forgotten,
        /// It never had a seat, so it has no id.
        refused
    };

    Kind kind = Kind::joined;
    int id = -1;
    std::string name = {};
    std::string address = {};
    /// Why it has left, or was refused.
    std::string reason = {};
    Entity avatar = {};
};

}  // namespace shoal
