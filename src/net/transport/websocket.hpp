#pragma once

#include <shoal/net/websocket.hpp>

#include <deque>
#include <optional>

#include "net/transport/types.hpp"

// What the native WebSocket transport and that of a browser share. A packet is one binary message: a byte for its
// Delivery, and then its own.
namespace shoal::detail::net {

inline constexpr const char* websocket_subprotocol = "shoal";
inline constexpr std::size_t max_websocket_message = 1 + Transport::max_reliable_bytes;
/// An unreliable packet is dropped while so many bytes wait ahead of it, since it would be stale when it came.
inline constexpr std::size_t stale_queue_bytes = 64 << 10;
/// What a frame's header, TCP and IP add to a message, about.
inline constexpr std::size_t websocket_overhead_bytes = 6 + 32 + 20;

bool is_websocket_address(std::string_view address);

/// The event of a message that has arrived. Empty if it is none that Shoal would send.
std::optional<TransportEvent> read_websocket_message(ConnectionId connection, std::string_view message);

/// Empties a queue of events, which `handle` may change by closing a connection.
void deliver(std::deque<TransportEvent>& events, FunctionRef<void(TransportEvent&)> handle);

/// Refuses options that are no origin, or only half of what TLS needs.
Status check_options(const WebSocketOptions& options);

/// Whether a page with this value of the Origin header may connect.
bool allows_origin(const WebSocketOptions& options, std::string_view origin);

}  // namespace shoal::detail::net
