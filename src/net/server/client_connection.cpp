#include "net/server/client_connection.hpp"

#include <algorithm>
#include <cmath>

#include "net/packets/handshake_codec.hpp"
#include "net/protocol/row_access.hpp"

namespace shoal::detail::net {
namespace {

/// For how long a client's last input is repeated in place of missing ones.
constexpr double input_repeat_seconds = 0.5;
/// A client that is silent for this long is sent no entities until it is heard again, since they would only pile up.
constexpr double stalled_seconds = 0.5;

/// The rate limit on a client's datagrams. It sends one in each frame that has a tick, and its clock may run fast for a
/// while.
TokenBucket datagram_rate_limit(const ClientConnection::Context& context) {
    const double rate = 2 / double{context.dt} + 2 / keep_alive_seconds;
    return {rate, rate * (context.options.timeout + 1)};
}

}  // namespace

ClientConnection::ClientConnection(const Context& context, ConnectionId connection, SecureChannel channel)
    : context_(context),
      connection_(connection),
      channel_(std::move(channel)),
      replicator_(context.protocol),
      inputs_(context.protocol, static_cast<Tick>(input_repeat_seconds / context.dt) + 1),
      bandwidth_(context.options.bandwidth, 1.25 * context.options.bandwidth * context.interval * context.dt),
      datagram_limit_(datagram_rate_limit(context)),
      message_limit_(message_rate_limit(context.options.timeout + 1)) {}

Status ClientConnection::receive_datagram(std::string_view packet, double now, std::uint64_t& rejected) {
    std::optional<SecureChannel::Datagram> datagram =
        packet.size() <= max_payload + SecureChannel::seal_bytes ? channel_.open_datagram(packet, now) : std::nullopt;
    if (!datagram) {
        ++rejected;
        return {};
    }
    if (!datagram_limit_.take(1, now)) return Error{"it sent packets too fast"};
    const Tick tick = context_.table.tick();
    if (!read_inputs(datagram->in, batch_, context_.protocol, tick)) return Error{"it sent a malformed packet"};
    if (batch_.avatar != 0 && std::ranges::count(avatar_grants_, batch_.avatar, &AvatarGrant::id) == 0)
        return Error{"it sent input for an entity that is not its own"};
    // A datagram that arrives out of order adds nothing: the newer one has repeated its inputs and acknowledgements.
    if (!datagram->is_newest) return {};
    if (const Status valid = inputs_.add(batch_, tick); !valid)
        return Error{concat({"it sent an input that is out of range: ", valid.error().message})};
    replicator_.acknowledge(datagram->acknowledged, tick);
    return {};
}

Status ClientConnection::receive_reliable(std::string_view packet, double now, World& world, int id) {
    // The transport has acknowledged this packet, so if it is damaged, the real one will never come.
    std::optional<BitReader> in = channel_.open_reliable(packet, now);
    if (!in) return Error{"a packet from it was forged or damaged"};
    const PayloadType type = read_payload_type(*in);
    has_left_ = type == PayloadType::disconnect;
    if (has_left_) return Error{"it said goodbye"};
    if (type != PayloadType::message) return Error{"it sent a malformed packet"};
    if (!message_limit_.take(message_cost(in->left() / 8), now)) return Error{"it sent messages too fast"};
    const Status valid = context_.protocol.deliver_message(
        *in, world, id, [&](NetId named) { return context_.table.entity_of(named); }, [] { return true; });
    return valid ? valid : Error{concat({"it sent a wrong message: ", valid.error().message})};
}

bool ClientConnection::has_room_for(const BitWriter& payload) const {
    return context_.link.endpoint().backlog(connection_) + payload.bytes().size() <= max_backlog;
}

bool ClientConnection::send_reliable(const BitWriter& payload) {
    if (!has_room_for(payload)) return false;
    const std::string packet = channel_.seal_reliable(payload.bytes());
    reliable_debt_ = std::min<double>(reliable_debt_ + static_cast<double>(packet.size() + transport_overhead_bytes),
                                      context_.options.bandwidth);
    context_.link.send(connection_, Delivery::reliable, packet);
    return true;
}

void ClientConnection::note_avatar(NetId avatar, double now) {
    // Until a client acknowledges that an entity is no longer its own, it may well go on naming it.
    std::erase_if(avatar_grants_, [&](const AvatarGrant& grant) {
        return grant.id == avatar || (grant.id != batch_.avatar && now - grant.told_at > 2 * context_.options.timeout);
    });
    if (avatar != 0) avatar_grants_.push_back({avatar, now});
}

void ClientConnection::write_snapshot(const World& world, Entity avatar, vec3 viewpoint, double now) {
    const ReplicationTable& table = context_.table;
    if (now - channel_.last_received_at() > stalled_seconds) return replicator_.drop_packets_in_flight();
    if (bandwidth_.available(now) < 0) return;
    // However many messages there are, snapshots keep half of the bandwidth.
    const double repaid = std::min(reliable_debt_, bandwidth_.available(now) / 2);
    reliable_debt_ -= repaid;
    bandwidth_.force_take(repaid);
    const double budget = bandwidth_.available(now);

    Word exact[RowLayout::max_columns];
    const NetId id = table.id_of(avatar);
    note_avatar(id, now);
    if (id != 0) {
        const RowLayout& layout = context_.protocol.layouts()[layout_id(table.entry(slot_of(id)).kind, true)];
        read_row(world, avatar, layout, exact, [&](Entity other) { return table.id_of(other); });
        exact[0] |= RowLayout::moving;
        viewpoint = table.summaries()[slot_of(id)].position;
    }
    const auto loss_timeout =
        static_cast<Tick>(std::ceil(1.25 * channel_.round_trip() / context_.dt)) + context_.interval + 2;
    replicator_.write(table, {{table.tick(), inputs_.take_ack()}, viewpoint, id, exact, budget, loss_timeout}, channel_,
                      now, queued_datagrams_);
}

void ClientConnection::keep_alive(double now) {
    const double pause =
        std::min(keep_alive_seconds + context_.interval * double{context_.dt}, context_.options.timeout / 4.0);
    if (now - channel_.last_sent_at() >= pause)
        replicator_.write_empty({context_.table.tick(), inputs_.take_ack()}, channel_, now, queued_datagrams_);
}

bool ClientConnection::send_datagrams() {
    for (const std::string& packet : queued_datagrams_) {
        bandwidth_.force_take(static_cast<double>(packet.size() + transport_overhead_bytes));
        context_.link.send(connection_, Delivery::unreliable, packet);
    }
    const bool any = !queued_datagrams_.empty();
    queued_datagrams_.clear();
    return any;
}

}  // namespace shoal::detail::net
