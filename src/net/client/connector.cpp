#include "net/client/connector.hpp"

#include <algorithm>
#include <utility>

#include "net/security/sanitize_text.hpp"
#include "net/transport/choice.hpp"

namespace shoal::detail::net {
namespace {

/// The wait before connecting anew to a server that does not answer. ENet's own resending backs off too much.
constexpr double retry_seconds = 2;
/// The wait before connecting anew to a server that closed the connection during the handshake.
constexpr double busy_retry_seconds = 0.5;

}  // namespace

Connector::Connector(SimulatedLink& link, const std::string& address, const ClientOptions& options,
                     std::span<const ManifestEntry> manifest, Role role)
    : link_(link),
      address_(address),
      secret_(options.secret),
      patience_(options.patience),
      join_request_{identity_token(options.identity, address), options.name, {manifest.begin(), manifest.end()}, role} {
}

Result<Connector::Route> Connector::open(const ClientOptions& options) {
    const std::shared_ptr<Transport> transport = transport_for(options.transport, options.address);
    const Result<std::string> address = check(options, *transport);
    if (!address) return address.error();
    Result<std::unique_ptr<Transport::Endpoint>> endpoint = transport->open();
    if (!endpoint) return endpoint.error();
    return Route{{transport, std::move(*endpoint)}, *address};
}

Result<std::string> Connector::check(const ClientOptions& options, Transport& transport) {
    if (const Status named = check_name(options.name); !named) return named.error();
    if (!(options.patience > 0)) return Error{"a client's patience must be over 0 seconds"};
    return transport.resolve(options.address);
}

void Connector::disconnect() {
    link_.endpoint().close(std::exchange(connection_, 0));
    channel_.reset();
}

Status Connector::update(double now) {
    if (!deadline_) deadline_ = now + patience_;
    if (now > *deadline_) return Error{concat({"no answer from ", address_, " in ", patience_, " seconds"})};
    if (now < next_attempt_) return {};
    disconnect();
    connection_ = link_.endpoint().connect(address_);
    next_attempt_ = now + retry_seconds;
    return {};
}

Result<std::optional<Connector::Joined>> Connector::handle_event(const TransportEvent& event, double now) {
    const std::optional<Joined> not_yet;
    if (event.connection != connection_) return not_yet;
    if (event.kind == TransportEvent::Kind::reliable) return receive_reply(event.bytes, now);
    if (event.kind == TransportEvent::Kind::disconnected) next_attempt_ = now + busy_retry_seconds;
    if (event.kind == TransportEvent::Kind::connected) {
        next_attempt_ = now + handshake_seconds;
        key_pair_ = SessionKeys::KeyPair::make();
        link_.send(connection_, Delivery::reliable,
                   write_hello({wire_version, static_cast<bool>(secret_), key_pair_.public_key}));
    }
    return not_yet;
}

Result<std::optional<Connector::Joined>> Connector::receive_reply(std::string_view packet, double now) {
    if (has_type(PacketType::refusal, packet)) return refusal(read_refusal(packet));
    if (!channel_) {
        const std::optional<Key> theirs = read_challenge(packet);
        const std::optional<SessionKeys> keys =
            theirs ? SessionKeys::derive(key_pair_, *theirs, secret_, false) : std::nullopt;
        if (!keys) return refusal(std::nullopt);
        channel_ = std::make_unique<SecureChannel>(*keys, now);
        link_.send(connection_, Delivery::reliable, channel_->seal_reliable(write_join_request(join_request_).bytes()));
        requested_at_ = now;
        return std::optional<Joined>();
    }
    std::optional<BitReader> in = channel_->open_reliable(packet, now);
    if (!in) return Error{concat({"the answer from ", address_, " was forged or damaged"})};
    const PayloadType type = read_payload_type(*in);
    if (type == PayloadType::disconnect) return refusal(read_disconnect(*in));
    const std::optional<Welcome> welcome = type == PayloadType::welcome ? read_welcome(*in) : std::nullopt;
    if (!welcome) return refusal(std::nullopt);
    deadline_.reset();
    next_attempt_ = 0;
    channel_->set_round_trip(std::min(now - requested_at_, 1.0));
    return std::optional(Joined{std::exchange(connection_, 0), std::move(*std::exchange(channel_, nullptr)), *welcome});
}

Error Connector::refusal(const std::optional<std::string>& reason) const {
    return {reason ? concat({"refused by ", address_, ": ", *reason})
                   : concat({"the answer from ", address_, " was malformed"})};
}

}  // namespace shoal::detail::net
