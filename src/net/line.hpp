#pragma once

#include "net/bits.hpp"
#include "net/keys.hpp"

namespace shoal::detail::net {

/// Which datagrams have arrived: the newest, and of the 64 before it, those whose bits are set.
struct Arrivals {
    std::int64_t newest = 0;
    std::uint64_t earlier = 0;

    bool has(std::int64_t number) const {
        return number == newest || (number < newest && reaches(number) && (earlier >> (newest - number - 1) & 1) != 0);
    }
    bool reaches(std::int64_t number) const { return newest - number <= 64; }
    void add(std::int64_t number);
};

/// One end of a connection, once it has keys. It seals and opens packets, turns away repeated ones, and has each
/// datagram say which of the other end's have arrived. Times are in seconds.
class Line {
public:
    /// What a datagram takes beside its payload.
    static constexpr std::size_t seal_bytes = 4 + Keys::tag_bytes;

    /// Both ends number their datagrams from after `start`.
    Line(const Keys& keys, double now, std::int64_t start = 0);

    std::string seal_reliable(std::string_view plain);
    /// The result, like that of `open_datagram`, reads from memory that lasts until the next call of either.
    std::optional<BitReader> open_reliable(std::string_view packet, double now);

    /// Clears the writer, and starts a payload. It returns the number that the datagram will have.
    std::int64_t begin_datagram(BitWriter& out, double now) const;
    std::string seal_datagram(const BitWriter& out, double now);

    struct Datagram {
        /// It has failed already if the acknowledgements were wrong.
        BitReader in;
        /// Whether no later one has come before it.
        bool is_newest;
        /// Of those that this end has sent.
        Arrivals acknowledged;
    };

    /// Empty if it is forged, damaged, repeated or very late.
    std::optional<Datagram> open_datagram(std::string_view packet, double now);

    /// When the last true packet came, and when the last datagram left.
    double heard_at() const { return heard_at_; }
    double spoke_at() const { return sent_at_[sent_ % sent_at_.size()]; }
    double round_trip() const { return round_trip_; }
    /// A first guess, from the handshake.
    void set_round_trip(double seconds) { round_trip_ = seconds; }
    /// Of the last few hundred datagrams that were to come.
    double loss() const { return expected_ > arrived_ ? 1 - arrived_ / expected_ : 0; }

private:
    void measure_round_trip(std::int64_t acknowledged, unsigned held_ms, double now);

    Keys keys_;
    std::string plain_;
    std::uint64_t reliable_sent_ = 0;
    std::uint64_t reliable_opened_ = 0;

    std::int64_t sent_;
    std::array<double, 512> sent_at_ = {};
    std::int64_t acknowledged_;
    Arrivals arrivals_;
    double newest_at_;
    double heard_at_;

    double round_trip_ = 0;
    double expected_ = 0;
    double arrived_ = 0;
};

}  // namespace shoal::detail::net
