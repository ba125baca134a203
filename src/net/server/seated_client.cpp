#include "net/server/seated_client.hpp"

#include <algorithm>

namespace shoal::detail::net {
namespace {

/// For how long a client's last input is repeated in place of missing ones.
constexpr double input_repeat_seconds = 0.5;

/// The rate limit on a client's datagrams. It sends one in each frame that has a tick, and its clock may run fast for a
/// while.
TokenBucket datagram_rate_limit(const SeatedClient::Context& context) {
    const double rate = 2 / double{context.dt} + 2 / keep_alive_seconds;
    return {rate, rate * (context.options.timeout + 1)};
}

}  // namespace

SeatedClient::SeatedClient(const Context& context, ConnectionId connection, SecureChannel channel)
    : context_(context),
      connection_(connection),
      channel_(std::move(channel)),
      inputs_(context.protocol, static_cast<Tick>(input_repeat_seconds / context.dt) + 1),
      datagram_limit_(datagram_rate_limit(context)),
      message_limit_(message_rate_limit(context.options.timeout + 1)) {}

Status SeatedClient::receive_datagram(std::string_view packet, double now, std::uint64_t& rejected) {
    std::optional<SecureChannel::Datagram> datagram =
        packet.size() <= max_payload + SecureChannel::seal_bytes ? channel_.open_datagram(packet, now) : std::nullopt;
    if (!datagram) {
        ++rejected;
        return {};
    }
    if (!datagram_limit_.take(1, now)) return Error{"it sent packets too fast"};
    return read_datagram(*datagram);
}

Status SeatedClient::receive_reliable(std::string_view packet, double now, World& world, int id) {
    // The transport has acknowledged this packet, so if it is damaged, the real one will never come.
    std::optional<BitReader> in = channel_.open_reliable(packet, now);
    if (!in) return Error{"a packet from it was forged or damaged"};
    const PayloadType type = read_payload_type(*in);
    has_left_ = type == PayloadType::disconnect;
    if (has_left_) return Error{"it said goodbye"};
    if (!message_limit_.take(message_cost(in->left() / 8), now)) return Error{"it sent messages too fast"};
    return read_payload(type, *in, world, id);
}

bool SeatedClient::has_room_for(const BitWriter& payload) const {
    return context_.link.endpoint().backlog(connection_) + payload.bytes().size() <= max_backlog;
}

bool SeatedClient::send_reliable(const BitWriter& payload) {
    if (!has_room_for(payload)) return false;
    context_.link.send(connection_, Delivery::reliable, channel_.seal_reliable(payload.bytes()));
    return true;
}

bool SeatedClient::needs_keep_alive(double now) const {
    return now - channel_.last_sent_at() >=
           std::min(keep_alive_seconds + context_.interval * double{context_.dt}, context_.options.timeout / 4.0);
}

}  // namespace shoal::detail::net
