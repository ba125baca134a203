#pragma once

#include "net/packets/bit_stream.hpp"
#include "net/security/crypto.hpp"

namespace shoal::detail::net {

/// An acknowledgement bitfield: the sequence number of the newest datagram received, and a bit for each of the 64
/// before it. It also serves as the replay window.
struct AckWindow {
    std::int64_t newest = 0;
    std::uint64_t earlier = 0;

    bool has(std::int64_t number) const {
        return number == newest || (number < newest && covers(number) && (earlier >> (newest - number - 1) & 1) != 0);
    }
    /// Whether a sequence number is recent enough for the window to tell if it has arrived.
    bool covers(std::int64_t number) const { return newest - number <= 64; }
    void add(std::int64_t number);
};

/// One end of an encrypted connection. It seals and opens packets, rejects replays, puts acknowledgements in each
/// datagram, and measures the round-trip time (RTT) and packet loss from them. Times are in seconds.
class SecureChannel {
public:
    /// The bytes that sealing adds to a datagram: its sequence number and its authentication tag.
    static constexpr std::size_t seal_bytes = 4 + SessionKeys::tag_bytes;

    /// Both ends must have the same `start`. The first datagram of each has the sequence number `start + 1`.
    SecureChannel(const SessionKeys& keys, double now, std::int64_t start = 0);

    std::string seal_reliable(std::string_view plain);
    /// Decrypts the next reliable packet. Empty if that is forged, damaged, out of order or too large. The reader is
    /// valid until the next call of `open_reliable` or `open_datagram`.
    std::optional<BitReader> open_reliable(std::string_view packet, double now);

    /// Clears `out` and writes the acknowledgements that start a datagram. Returns the datagram's sequence number.
    std::int64_t begin_datagram(BitWriter& out, double now) const;
    std::string seal_datagram(const BitWriter& out, double now);

    /// A datagram that has been decrypted.
    struct Datagram {
        /// Reads the payload after the acknowledgements. It has failed already if those were malformed.
        BitReader in;
        /// Whether this datagram has the highest sequence number received so far.
        bool is_newest;
        /// Which of this end's datagrams the other end has received.
        AckWindow acknowledged;
    };

    /// Decrypts a datagram. Empty if that is forged, damaged, replayed or older than the replay window. Its reader is
    /// valid until the next call of `open_reliable` or `open_datagram`.
    std::optional<Datagram> open_datagram(std::string_view packet, double now);

    /// When the last authentic packet arrived.
    double last_received_at() const { return last_received_at_; }
    /// When the last datagram was sealed.
    double last_sent_at() const { return sent_at_[static_cast<std::size_t>(sent_) % sent_at_.size()]; }
    double round_trip() const { return round_trip_; }
    /// Seeds the smoothed round-trip time with a measurement from the handshake.
    void set_round_trip(double seconds) { round_trip_ = seconds; }
    /// The share of incoming datagrams that were lost, over the last few hundred.
    double loss() const { return expected_ > arrived_ ? 1 - arrived_ / expected_ : 0; }

private:
    void measure_round_trip(std::int64_t acknowledged, unsigned ack_delay_ms, double now);

    SessionKeys keys_;
    std::string plain_;
    std::uint64_t reliable_sent_ = 0;
    std::uint64_t reliable_opened_ = 0;

    /// The sequence number of the last datagram sealed.
    std::int64_t sent_;
    /// When each recent datagram was sealed, in a ring indexed by sequence number.
    std::array<double, 512> sent_at_ = {};
    std::int64_t acknowledged_;
    AckWindow received_;
    double newest_at_;
    double last_received_at_;

    double round_trip_ = 0;
    /// Decaying counts of the datagrams that the other end has sent, and of those that arrived.
    double expected_ = 0;
    double arrived_ = 0;
};

}  // namespace shoal::detail::net
