#include "net/line.hpp"

#include <algorithm>

#include "net/handshake.hpp"

namespace shoal::detail::net {
namespace {

/// A datagram that waited this long for an answer says nothing of the round trip.
constexpr unsigned longest_hold_ms = 255;

}  // namespace

void Arrivals::add(std::int64_t number) {
    if (number < newest) {
        earlier |= std::uint64_t{1} << (newest - number - 1);
        return;
    }
    const std::int64_t step = number - std::exchange(newest, number);
    earlier = step > 64 ? 0 : (earlier << 1 | 1) << (step - 1);
}

Line::Line(const Keys& keys, double now, std::int64_t start)
    : keys_(keys), sent_(start), acknowledged_(start), arrivals_{start}, newest_at_(now), heard_at_(now) {}

std::string Line::seal_reliable(std::string_view plain) {
    std::string packet(1, static_cast<char>(Envelope::sealed));
    keys_.seal(Channel::reliable, reliable_sent_++, plain, packet);
    return packet;
}

std::optional<BitReader> Line::open_reliable(std::string_view packet, double now) {
    if (!is_in(Envelope::sealed, packet) || !keys_.open(Channel::reliable, reliable_opened_, packet.substr(1), plain_))
        return std::nullopt;
    ++reliable_opened_;
    heard_at_ = now;
    return BitReader(plain_);
}

std::int64_t Line::begin_datagram(BitWriter& out, double now) const {
    out.clear();
    out.word(static_cast<std::uint32_t>(arrivals_.newest));
    out.flag(arrivals_.earlier != UINT64_MAX);
    if (arrivals_.earlier != UINT64_MAX) out.wide(arrivals_.earlier);
    out.bits(static_cast<unsigned>(std::min(1000 * (now - newest_at_), double{longest_hold_ms})), 8);
    return sent_ + 1;
}

std::string Line::seal_datagram(const BitWriter& out, double now) {
    sent_at_[++sent_ % sent_at_.size()] = now;
    std::string packet;
    packet.reserve(out.bytes().size() + seal_bytes);
    packet.append(reinterpret_cast<const char*>(&sent_), 4);
    keys_.seal(Channel::datagram, sent_, out.bytes(), packet);
    return packet;
}

std::optional<Line::Datagram> Line::open_datagram(std::string_view packet, double now) {
    if (packet.size() < seal_bytes) return std::nullopt;
    const std::int64_t number = widen(BitReader(packet).word(), arrivals_.newest);
    if (!arrivals_.reaches(number) || arrivals_.has(number)) return std::nullopt;
    if (!keys_.open(Channel::datagram, number, packet.substr(4), plain_)) return std::nullopt;

    Datagram datagram{BitReader(plain_), number > arrivals_.newest, {}};
    if (datagram.is_newest) {
        const auto step = static_cast<double>(number - arrivals_.newest);
        const double kept = 1 / (1 + step / 300);
        expected_ = expected_ * kept + step;
        arrived_ *= kept;
        newest_at_ = now;
    }
    arrived_ += 1;
    arrivals_.add(number);
    heard_at_ = now;

    BitReader& in = datagram.in;
    datagram.acknowledged.newest = widen(in.word(), sent_);
    datagram.acknowledged.earlier = in.flag() ? in.wide() : UINT64_MAX;
    const auto held_ms = static_cast<unsigned>(in.bits(8));
    if (datagram.acknowledged.newest > sent_) in.fail();
    if (in.ok()) measure_round_trip(datagram.acknowledged.newest, held_ms, now);
    return datagram;
}

void Line::measure_round_trip(std::int64_t acknowledged, unsigned held_ms, double now) {
    if (acknowledged <= acknowledged_) return;
    acknowledged_ = acknowledged;
    if (held_ms == longest_hold_ms || sent_ - acknowledged >= std::ssize(sent_at_)) return;
    const double took = now - sent_at_[acknowledged % sent_at_.size()] - held_ms / 1000.0;
    // One stall of either program is no property of the link.
    round_trip_ += (std::clamp(took, 0.0, 2 * round_trip_ + 0.1) - round_trip_) / 16;
}

}  // namespace shoal::detail::net
