#include "net/security/secure_channel.hpp"

#include <algorithm>
#include <utility>

#include "net/packets/handshake_codec.hpp"

namespace shoal::detail::net {
namespace {

/// The cap on the acknowledgement delay that a datagram reports. One at the cap gives no sample of the round trip.
constexpr unsigned max_ack_delay_ms = 255;

static_assert(max_payload + SecureChannel::seal_bytes == Transport::max_unreliable_bytes);

}  // namespace

void AckWindow::add(std::int64_t number) {
    if (number < newest) {
        earlier |= std::uint64_t{1} << (newest - number - 1);
        return;
    }
    const std::int64_t step = number - std::exchange(newest, number);
    earlier = step > 64 ? 0 : (earlier << 1 | 1) << (step - 1);
}

SecureChannel::SecureChannel(const SessionKeys& keys, double now, std::int64_t start)
    : keys_(keys), sent_(start), acknowledged_(start), received_{start}, newest_at_(now), last_received_at_(now) {}

std::string SecureChannel::seal_reliable(std::string_view plain) {
    std::string packet(1, static_cast<char>(PacketType::sealed));
    keys_.seal(Delivery::reliable, reliable_sent_++, plain, packet);
    return packet;
}

std::optional<BitReader> SecureChannel::open_reliable(std::string_view packet, double now) {
    if (packet.size() > Transport::max_reliable_bytes || !has_type(PacketType::sealed, packet) ||
        !keys_.open(Delivery::reliable, reliable_opened_, packet.substr(1), plain_))
        return std::nullopt;
    ++reliable_opened_;
    last_received_at_ = now;
    return BitReader(plain_);
}

std::int64_t SecureChannel::begin_datagram(BitWriter& out, double now) const {
    out.clear();
    out.u32(static_cast<std::uint32_t>(received_.newest));
    out.flag(received_.earlier != UINT64_MAX);
    if (received_.earlier != UINT64_MAX) out.u64(received_.earlier);
    out.bits(static_cast<unsigned>(std::min(1000 * (now - newest_at_), double{max_ack_delay_ms})), 8);
    return sent_ + 1;
}

std::string SecureChannel::seal_datagram(const BitWriter& out, double now) {
    sent_at_[static_cast<std::size_t>(++sent_) % sent_at_.size()] = now;
    std::string packet;
    packet.reserve(out.bytes().size() + seal_bytes);
    packet.append(reinterpret_cast<const char*>(&sent_), 4);
    keys_.seal(Delivery::unreliable, sent_, out.bytes(), packet);
    return packet;
}

std::optional<SecureChannel::Datagram> SecureChannel::open_datagram(std::string_view packet, double now) {
    if (packet.size() < seal_bytes) return std::nullopt;
    const std::int64_t number = unwrap_counter(BitReader(packet).u32(), received_.newest);
    if (!received_.covers(number) || received_.has(number)) return std::nullopt;
    if (!keys_.open(Delivery::unreliable, number, packet.substr(4), plain_)) return std::nullopt;

    Datagram datagram{BitReader(plain_), number > received_.newest, {}};
    if (datagram.is_newest) {
        const auto step = static_cast<double>(number - received_.newest);
        const double kept = 1 / (1 + step / 300);
        expected_ = expected_ * kept + step;
        arrived_ *= kept;
        newest_at_ = now;
    }
    arrived_ += 1;
    received_.add(number);
    last_received_at_ = now;

    BitReader& in = datagram.in;
    datagram.acknowledged.newest = unwrap_counter(in.u32(), sent_);
    datagram.acknowledged.earlier = in.flag() ? in.u64() : UINT64_MAX;
    const auto ack_delay_ms = static_cast<unsigned>(in.bits(8));
    if (datagram.acknowledged.newest > sent_) in.fail();
    if (in.ok()) measure_round_trip(datagram.acknowledged.newest, ack_delay_ms, now);
    return datagram;
}

void SecureChannel::measure_round_trip(std::int64_t acknowledged, unsigned ack_delay_ms, double now) {
    if (acknowledged <= acknowledged_) return;
    acknowledged_ = acknowledged;
    if (ack_delay_ms == max_ack_delay_ms || sent_ - acknowledged >= std::ssize(sent_at_)) return;
    const double took =
        now - sent_at_[static_cast<std::size_t>(acknowledged) % sent_at_.size()] - ack_delay_ms / 1000.0;
    // The sample is clamped, since one stall of either program says nothing about the network.
    round_trip_ += (std::clamp(took, 0.0, 2 * round_trip_ + 0.1) - round_trip_) / 16;
}

}  // namespace shoal::detail::net
