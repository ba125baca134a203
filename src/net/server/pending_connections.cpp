#include "net/server/pending_connections.hpp"

#include <algorithm>
#include <utility>

#include "net/security/sanitize_text.hpp"

namespace shoal::detail::net {
namespace {

constexpr double linger_seconds = 2;

}  // namespace

std::optional<PendingConnections::VerifiedClient> PendingConnections::handle_event(const TransportEvent& event,
                                                                                   double now) {
    const ConnectionId connection = event.connection;
    if (event.kind == TransportEvent::Kind::connected) {
        // A connection over the limits is closed with no reason given, so that its client tries again.
        if (const std::string host = host_of(connection); admits(host, now)) {
            connections_.emplace(connection, Pending{now + handshake_seconds, host});
        } else {
            link_.endpoint().close(connection);
        }
        return std::nullopt;
    }
    const auto found = connections_.find(connection);
    if (found == connections_.end()) return std::nullopt;
    Pending& pending = found->second;
    if (event.kind == TransportEvent::Kind::disconnected) {
        connections_.erase(found);
    } else if (event.kind == TransportEvent::Kind::reliable && !pending.lingering) {
        if (pending.channel) return receive_join_request(connection, pending, event.bytes, now);
        receive_hello(connection, pending, event.bytes, now);
    }
    return std::nullopt;
}

std::string PendingConnections::host_of(ConnectionId connection) const {
    const std::string address = link_.endpoint().remote_address(connection);
    return address.substr(0, address.rfind(':'));
}

bool PendingConnections::admits(const std::string& host, double now) {
    const auto is_same_host = [&](const auto& entry) { return entry.second.host == host; };
    if (connections_.size() >= max_pending ||
        std::cmp_greater_equal(std::ranges::count_if(connections_, is_same_host), max_pending / 2))
        return false;
    if (rate_limit_.available(now) < 1) return false;
    return host_rate_limits_.try_emplace(host, 16, 128).first->second.take(1, now) && rate_limit_.take(1, now);
}

void PendingConnections::receive_hello(ConnectionId connection, Pending& pending, std::string_view packet, double now) {
    const auto refuse_unencrypted = [&](std::string_view reason) {
        send_refusal(connection, write_refusal(reason), reason, now);
    };
    const std::optional<Hello> hello = read_hello(packet);
    if (!hello) return refuse_unencrypted("the greeting was malformed");
    if (hello->version != wire_version) {
        return refuse_unencrypted(concat({"the server speaks version ", wire_version,
                                          " of Shoal's protocol, and the client version ", hello->version}));
    }
    if (hello->has_secret != static_cast<bool>(secret_))
        return refuse_unencrypted(secret_ ? "the server needs a secret"
                                          : "the server has no secret, and the client has one");
    const SessionKeys::KeyPair key_pair = SessionKeys::KeyPair::make();
    const std::optional<SessionKeys> keys = SessionKeys::derive(key_pair, hello->key, secret_, true);
    if (!keys) return refuse_unencrypted("the greeting was malformed");
    pending.channel = std::make_unique<SecureChannel>(*keys, now);
    pending.challenged_at = now;
    link_.send(connection, Delivery::reliable, write_challenge(key_pair.public_key));
}

std::optional<PendingConnections::VerifiedClient> PendingConnections::receive_join_request(ConnectionId connection,
                                                                                           Pending& pending,
                                                                                           std::string_view packet,
                                                                                           double now) {
    std::optional<BitReader> in = pending.channel->open_reliable(packet, now);
    if (!in) {
        const std::string_view reason = secret_ ? "the secret is wrong" : "the handshake was damaged";
        send_refusal(connection, write_refusal(reason), reason, now);
        return std::nullopt;
    }
    const std::optional<JoinRequest> join_request =
        read_payload_type(*in) == PayloadType::join_request ? read_join_request(*in) : std::nullopt;
    VerifiedClient verified{connection, std::move(*pending.channel), join_request.value_or(JoinRequest())};
    verified.channel.set_round_trip(std::min(now - pending.challenged_at, 1.0));
    connections_.erase(connection);

    const Status named = check_name(verified.join_request.name);
    const std::string fault = !join_request ? "the handshake was malformed" : !named ? named.error().message : "";
    if (fault.empty()) return verified;
    refuse(verified, fault, now);
    return std::nullopt;
}

void PendingConnections::refuse(VerifiedClient& verified, std::string_view reason, double now) {
    send_refusal(verified.connection, verified.channel.seal_reliable(write_disconnect(reason).bytes()), reason, now);
}

void PendingConnections::send_refusal(ConnectionId connection, std::string_view packet, std::string_view reason,
                                      double now) {
    send_event(world_, PeerEvent{.kind = PeerEvent::Kind::refused,
                                 .address = link_.endpoint().remote_address(connection),
                                 .reason = std::string(reason)});
    link_.send(connection, Delivery::reliable, packet);
    linger(connection, now);
}

void PendingConnections::linger(ConnectionId connection, double now) {
    connections_[connection] = {now + linger_seconds, host_of(connection), true};
}

void PendingConnections::close_expired(double now) {
    for (auto limit = host_rate_limits_.begin(); limit != host_rate_limits_.end();)
        limit = limit->second.is_full(now) ? host_rate_limits_.erase(limit) : std::next(limit);
    std::erase_if(connections_, [&](const auto& entry) {
        if (now <= entry.second.deadline) return false;
        link_.endpoint().close(entry.first);
        return true;
    });
}

}  // namespace shoal::detail::net
