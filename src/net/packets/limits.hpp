#pragma once

#include <shoal/net/protocol.hpp>
#include <shoal/net/transport.hpp>

#include <cstdint>

// The sizes and times on which a server and its clients rely. docs/net_trust.md lists those that a user can meet.
namespace shoal::detail::net {

/// The version of the wire format. Raise it whenever the encoding of any packet changes.
inline constexpr std::uint32_t wire_version = 3;

/// The number of a simulation tick. The state "at" a tick is the state before that tick runs, when `Time::tick` has its
/// number.
using Tick = std::int64_t;
/// A tick before all others, which stands for "not yet". Subtracting it from a real tick cannot overflow.
inline constexpr Tick never = INT64_MIN / 4;

/// For how many ticks inputs and predicted states are kept, and an acknowledgement still counts.
inline constexpr Tick history_ticks = 256;
inline constexpr int max_tick_rate = 240;

/// The most bytes in an unreliable packet before it is sealed.
inline constexpr std::size_t max_payload = 1184;
/// The header bytes that IP, UDP and ENet add to a packet. The bandwidth budget assumes them for every transport.
inline constexpr std::size_t transport_overhead_bytes = 20 + 8 + 12;
/// The most bytes in one snapshot. The packets of several snapshots must fit in the window of one acknowledgement.
inline constexpr double max_snapshot_bytes = 16 * max_payload;
static_assert(Transport::max_reliable_bytes == Protocol::max_message_bytes + 64, "a sealed message must fit");
/// The most bytes of reliable packets that may be undelivered: from a server to one client, and from a client.
inline constexpr std::size_t max_backlog = std::size_t{4} << 20;
inline constexpr std::size_t max_client_backlog = std::size_t{1} << 20;

inline constexpr std::size_t max_name_characters = 32;
inline constexpr std::size_t max_reason_characters = 600;
/// The most connections that a server lets be in their handshake at once. One host may have half of them.
inline constexpr std::size_t max_pending = 64;
/// The most connections that a transport accepts from one host, and half of all that it accepts. So one host may fill
/// every seat, as bots do, and whatever it does, as many connections are left for the others.
constexpr std::size_t connections_per_host(std::size_t max_clients) { return max_clients + max_pending / 2; }
/// The time that a new connection has to finish its handshake.
inline constexpr double handshake_seconds = 5;
/// Each side sends a keep-alive datagram about this often, also while it runs no ticks.
inline constexpr double keep_alive_seconds = 0.1;

}  // namespace shoal::detail::net
