#pragma once

#include <shoal/net/protocol.hpp>

#include <algorithm>
#include <cstdint>

// The numbers on which both sides rely. docs/net_trust.md states those that a user can meet.
namespace shoal::detail::net {

/// Changes whenever the bits of any packet do.
inline constexpr std::uint32_t wire_version = 2;

/// The state "at" a tick is that before it runs, when `Time::tick` has its number.
using Tick = std::int64_t;
inline constexpr Tick never = INT64_MIN / 4;

/// For so many ticks an acknowledgement still counts, and inputs and predictions are kept.
inline constexpr Tick memory_ticks = 256;
inline constexpr int max_tick_rate = 240;

/// Of all that one UDP datagram holds. With its headers it stays under the 1280 bytes that nearly every path carries.
inline constexpr std::size_t max_udp_payload = 1232;
/// Of a datagram of ours before it is sealed. ENet would cut a longer one up, and send the pieces reliably.
inline constexpr std::size_t max_payload = 1184;
/// What IP, UDP and ENet add to one.
inline constexpr std::size_t carrier_bytes = 20 + 8 + 12;
/// The packets of several must fit within what one datagram acknowledges.
inline constexpr double max_snapshot_bytes = 16 * max_payload;
inline constexpr std::size_t max_reliable_bytes = Protocol::max_message_bytes + 64;
/// Of reliable packets that a client has yet to acknowledge, and that a server has.
inline constexpr std::size_t max_backlog = std::size_t{4} << 20;
inline constexpr std::size_t max_client_backlog = std::size_t{1} << 20;

inline constexpr std::size_t max_name_characters = 32;
inline constexpr std::size_t max_reason_characters = 600;
/// Connections that have yet to join, of which one machine may have half, and the seconds that each has to do so.
inline constexpr std::size_t max_pending = 64;
inline constexpr double handshake_seconds = 5;
/// Either side says something this often, also while it runs no ticks.
inline constexpr double keep_alive_seconds = 0.1;

/// A token bucket.
class Allowance {
public:
    Allowance(double rate, double burst) : rate_(rate), burst_(burst), level_(burst) {}

    double left(double now) {
        level_ = std::min(level_ + rate_ * (now - std::exchange(then_, now)), burst_);
        return level_;
    }

    bool take(double amount, double now) {
        if (left(now) < amount) return false;
        level_ -= amount;
        return true;
    }

    bool is_full(double now) { return left(now) == burst_; }

    /// Takes it even if that leaves a debt, of a second at most.
    void owe(double amount) { level_ = std::max(level_ - amount, -rate_); }

private:
    double rate_;
    double burst_;
    double level_;
    double then_ = 0;
};

/// What a client may send in messages, in bytes. The server allows for those that a silence of `seconds` bunches up.
inline Allowance message_allowance(double seconds) {
    constexpr double rate = 64 * 1024;
    return {rate, (8 + seconds) * rate};
}
inline double message_cost(std::size_t bytes) { return std::max(static_cast<double>(bytes), 1024.0); }

}  // namespace shoal::detail::net
