#include "net/server/client_connection.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::detail::net {
namespace {

/// A client that is silent for this long is sent no entities until it is heard again, since they would only pile up.
constexpr double stalled_seconds = 0.5;

}  // namespace

ClientConnection::ClientConnection(const Context& context, const ReplicationTable& table, ConnectionId connection,
                                   SecureChannel channel)
    : SeatedClient(context, connection, std::move(channel)),
      table_(table),
      replicator_(context.protocol),
      bandwidth_(context.options.bandwidth, 1.25 * context.options.bandwidth * context.interval * context.dt) {}

Status ClientConnection::read_datagram(SecureChannel::Datagram& datagram) {
    const Tick tick = table_.tick();
    if (!read_inputs(datagram.in, batch_, context_.protocol, tick)) return Error{"it sent a malformed packet"};
    if (batch_.avatar != 0 && std::ranges::count(avatar_grants_, batch_.avatar, &AvatarGrant::id) == 0)
        return Error{"it sent input for an entity that is not its own"};
    // A datagram that arrives out of order adds nothing: the newer one has repeated its inputs and acknowledgements.
    if (!datagram.is_newest) return {};
    if (const Status valid = inputs_.add(batch_, tick); !valid)
        return Error{concat({"it sent an input that is out of range: ", valid.error().message})};
    replicator_.acknowledge(datagram.acknowledged, tick);
    return {};
}

Status ClientConnection::read_payload(PayloadType type, BitReader& in, World& world, int id) {
    if (type != PayloadType::message) return Error{"it sent a malformed packet"};
    const Status valid = context_.protocol.deliver_message(
        in, world, id, [&](NetId named) { return table_.entity_of(named); }, [] { return true; });
    return valid ? valid : Error{concat({"it sent a wrong message: ", valid.error().message})};
}

bool ClientConnection::send_reliable(const BitWriter& payload) {
    if (!SeatedClient::send_reliable(payload)) return false;
    const std::size_t bytes = 1 + payload.bytes().size() + SessionKeys::tag_bytes + transport_overhead_bytes;
    reliable_debt_ = std::min<double>(reliable_debt_ + static_cast<double>(bytes), context_.options.bandwidth);
    return true;
}

void ClientConnection::note_avatar(NetId avatar, double now) {
    // Until a client acknowledges that an entity is no longer its own, it may well go on naming it.
    std::erase_if(avatar_grants_, [&](const AvatarGrant& grant) {
        return grant.id == avatar || (grant.id != batch_.avatar && now - grant.told_at > 2 * context_.options.timeout);
    });
    if (avatar != 0) avatar_grants_.push_back({avatar, now});
}

void ClientConnection::write_snapshot(const PredictedState& predicted, vec3 viewpoint, double now) {
    if (now - channel_.last_received_at() > stalled_seconds) return replicator_.drop_packets_in_flight();
    if (bandwidth_.available(now) < 0) return;
    // However many messages there are, snapshots keep half of the bandwidth.
    const double repaid = std::min(reliable_debt_, bandwidth_.available(now) / 2);
    reliable_debt_ -= repaid;
    bandwidth_.force_take(repaid);
    const double budget = bandwidth_.available(now);

    note_avatar(predicted.avatar, now);
    if (predicted.avatar != 0) viewpoint = table_.summaries()[slot_of(predicted.avatar)].position;
    const auto loss_timeout =
        static_cast<Tick>(std::ceil(1.25 * channel_.round_trip() / context_.dt)) + context_.interval + 2;
    replicator_.write(table_, {{table_.tick(), inputs_.take_ack()}, viewpoint, &predicted, budget, loss_timeout},
                      channel_, now, queued_datagrams_);
}

void ClientConnection::keep_alive(double now) {
    if (needs_keep_alive(now))
        replicator_.write_empty({table_.tick(), inputs_.take_ack()}, channel_, now, queued_datagrams_);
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
