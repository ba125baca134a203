#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shoal {

/// Singleton: the network statistics of a server or a client. Counts are since its start.
struct NetStats {
    static constexpr bool shoal_transient = true;

    /// The bandwidth that one replicated component has taken in snapshots.
    struct Share {
        /// The names of a kind and of one of its components. The share with no component counts the records' headers,
        /// which say which entity an update is for.
        std::string kind;
        std::string component;
        std::uint64_t bits = 0;
        /// The number of updates that carried this component.
        std::uint64_t updates = 0;
    };

    /// The round-trip time (RTT, ping). On a server it is the mean over the clients.
    double round_trip_ms = 0;
    /// The share of incoming packets that are lost. On a server it is the mean over the clients.
    double loss = 0;

    /// On a client that is playing: the seconds since it last heard from the server.
    double silence = 0;

    /// The traffic as the transport counts it. ENet includes all headers, down to those of IP.
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    /// Packets that were ignored: those that the link has repeated, and any that were forged or damaged.
    std::uint64_t rejected = 0;
    /// The snapshots that a client has received, or a server has sent.
    std::uint64_t snapshots = 0;
    std::vector<Share> shares;
    /// The number of entities that are replicated at present.
    std::uint64_t replicated = 0;

    /// On a client: the last error of a `shoal_validate`. Such a value is not shown, and the one before it stays.
    std::string problem = {};
    /// On a client: the mispredictions that it has corrected, and the ticks that it has run again.
    std::uint64_t corrections = 0;
    std::uint64_t resimulated_ticks = 0;
    /// On a client: how many ticks its predicted entities are ahead of the others that it shows.
    double ticks_ahead = 0;
    /// On a server: the ticks for which a client's input had not come, so that its last input was repeated.
    std::uint64_t late_inputs = 0;
    /// On a server: the real time that it has spent on the network, in seconds.
    double busy = 0;
    /// On a client: the number of entities that it predicts at present, with its avatar.
    std::uint64_t predicted = 0;
};

}  // namespace shoal
