#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shoal {

/// Singleton: how a server or a client is doing. Counts are since its start.
struct NetStats {
    static constexpr bool shoal_transient = true;

    /// What one part of the snapshots has taken.
    struct Share {
        /// A kind, and one of its components. With no component: what says which entity an update is for.
        std::string kind;
        std::string component;
        std::uint64_t bits = 0;
        /// The updates in which it has said something.
        std::uint64_t updates = 0;
    };

    /// The loss is a share of the packets that come in. On a server both are means over its clients.
    double round_trip_ms = 0;
    double loss = 0;

    /// On a client that is playing: the seconds since it last heard from the server.
    double silence = 0;

    /// With all headers, down to those of IP.
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    /// Packets that were ignored: those that the link has repeated, and any that were forged or damaged.
    std::uint64_t rejected = 0;
    /// That a client has received, or a server has sent.
    std::uint64_t snapshots = 0;
    std::vector<Share> shares;
    /// Entities, now.
    std::uint64_t replicated = 0;

    /// On a client: the last error of a `shoal_validate`. Such a value is not shown, and the one before it stays.
    std::string problem = {};
    /// On a client: how often the server had done otherwise with its avatar, and the ticks that it has run again.
    std::uint64_t corrections = 0;
    std::uint64_t resimulated_ticks = 0;
    /// On a client: how many ticks its avatar is ahead of the other entities that it shows.
    double ticks_ahead = 0;
    /// On a server: ticks for which a client's input had not come, so that its last stood in.
    std::uint64_t late_inputs = 0;
    /// On a server: the real time that it has spent on the network, in seconds.
    double busy = 0;
};

}  // namespace shoal
