#include "net/client/client_driver.hpp"

#include <algorithm>
#include <utility>

#include "net/security/sanitize_text.hpp"

#include "net/transport/choice.hpp"

namespace shoal {
namespace detail::net {

ClientDriver::ClientDriver(App& app, const Protocol& protocol, const ClientOptions& options, Connector::Route route,
                           std::span<const ManifestEntry> more_manifest)
    : NetDriver(app, protocol, std::move(route.endpoint)),
      manifest_(protocol_.manifest().begin(), protocol_.manifest().end()) {
    manifest_.insert(manifest_.end(), more_manifest.begin(), more_manifest.end());
    connector_ = make_connector(options, route.address);
    world_.set_singleton(Client(*this));
    app.set_time_scale(0);
}

void ClientDriver::set_source(const TypeInfo& /*type*/, Function<void(World&, void*)>&& /*source*/) {
    fail({"Client::set_input is for replication. A rollback client reads the source of add_player_input"});
}

Status ClientDriver::send_message(const TypeInfo& type, const void* /*value*/) {
    fail({"cannot send a ", type.name, ": a rollback session has no messages. Put it in the player's input"});
}

void ClientDriver::leave() {
    if (state_ == State::closed) return;
    if (is_connected()) send_reliable(write_disconnect(""));
    has_left_ = true;
    app_.set_time_scale(0);
    link_.flush(true);
    connector_->disconnect();
    set_state(State::closed, "left the game");
}

Status ClientDriver::rejoin(const ClientOptions& options) {
    std::string address;
    if (transport_for(options.transport, options.address) == link_.transport()) {
        const Result<std::string> resolved = Connector::check(options, *link_.transport());
        if (!resolved) return resolved.error();
        address = *resolved;
        leave();
    } else {
        Result<Connector::Route> route = Connector::open(options);
        if (!route) return route.error();
        address = route->address;
        leave();
        link_.replace_endpoint(std::move(route->endpoint));
    }
    connector_ = make_connector(options, address);
    set_state(State::connecting);
    return {};
}

std::unique_ptr<Connector> ClientDriver::make_connector(ClientOptions options, const std::string& address) {
    if (options.identity.empty()) options.identity = own_identity_;
    return std::make_unique<Connector>(link_, address, options, manifest_,
                                       options.spectator ? Role::spectator : Role::player);
}

void ClientDriver::handle_event(TransportEvent& event) {
    if (state_ == State::closed || has_left_) return;
    if (!session_) {
        Result<std::optional<Connector::Joined>> outcome = connector_->handle_event(event, now_);
        if (!outcome) return close(outcome.error().message);
        std::optional<Connector::Joined>& joined = *outcome;
        if (!joined) return;
        session_ = std::make_unique<Session>(Session{joined->connection, std::move(joined->channel), joined->welcome});
        Peer& self = world_.singleton<Peers>().all.emplace_back();
        self.id = session_->welcome.id;
        self.name = session_->welcome.name;
        begin_session();
    } else if (event.connection == session_->connection) {
        if (event.kind == TransportEvent::Kind::disconnected) return reconnect("the server has closed the connection");
        event.kind == TransportEvent::Kind::reliable ? receive_reliable(event.bytes) : receive_datagram(event.bytes);
    }
}

void ClientDriver::receive_reliable(std::string_view packet) {
    std::optional<BitReader> in = session_->channel.open_reliable(packet, now_);
    if (!in) return close("a packet from the server was forged or damaged");
    const PayloadType type = read_payload_type(*in);
    if (type == PayloadType::disconnect)
        return close(read_disconnect(*in).value_or("the server sent a malformed packet"));
    if (const Status read = read_payload(type, *in); !read) close_for_fault(read.error());
}

void ClientDriver::receive_datagram(std::string_view packet) {
    std::optional<SecureChannel::Datagram> datagram = session_->channel.open_datagram(packet, now_);
    if (!datagram) {
        ++stats().rejected;
    } else if (const Status read = read_datagram(*datagram); !read) {
        close_for_fault(read.error());
    }
}

void ClientDriver::after_receiving() {
    if (std::exchange(has_left_, false)) {
        session_.reset();
        disconnect();
    }
    if (session_ && now_ - session_->channel.last_received_at() > session_->welcome.timeout)
        reconnect(concat({"the server was silent for ", session_->welcome.timeout, " seconds"}));
    if (session_ || state_ == State::closed) return;
    if (const Status trying = connector_->update(now_); !trying)
        close(concat({reason_, reason_.empty() ? "" : ", and then there was ", trying.error().message}));
}

std::optional<Tick> ClientDriver::steer_clock(Tick next) {
    const Frame& frame = world_.singleton<const Frame>();
    const Tick coming = in_frame() ? frame.ticks : 1;
    const double round_trip = session_->channel.round_trip();
    stats().round_trip_ms = world_.singleton<Peers>().all.at(0).round_trip_ms = 1000 * round_trip;
    stats().loss = session_->channel.loss();
    stats().silence = now_ - session_->channel.last_received_at();
    const std::optional<Tick> end =
        session_->clock.adjust({next + coming, in_frame() ? frame.overshoot : 0}, round_trip, now_);
    return end ? std::optional(std::max<Tick>(*end - coming, 0)) : std::nullopt;
}

void ClientDriver::set_state(State state, std::string reason) {
    state_ = state;
    reason_ = std::move(reason);
}

void ClientDriver::disconnect() {
    if (session_) link_.endpoint().close(session_->connection);
    session_.reset();
    connector_->disconnect();
    world_.singleton<Peers>().all.clear();
}

void ClientDriver::close(std::string reason) {
    disconnect();
    set_state(State::closed, std::move(reason));
}

void ClientDriver::close_for_fault(const Error& sent) {
    close(sanitize_text(concat({"the server sent ", sent.message}), max_reason_characters));
}

void ClientDriver::reconnect(std::string reason) {
    disconnect();
    set_state(State::reconnecting, std::move(reason));
}

void ClientDriver::send_reliable(const BitWriter& payload) {
    link_.send(session_->connection, Delivery::reliable, session_->channel.seal_reliable(payload.bytes()));
}

}  // namespace detail::net

Status check_player_name(std::string_view name) { return detail::net::check_name(name); }

Client::State Client::state() const { return driver_->state(); }
const std::string& Client::reason() const { return driver_->reason(); }
void Client::leave() { driver_->leave(); }

Status Client::rejoin(const ClientOptions& options) { return driver_->rejoin(options); }

void Client::set_source(const TypeInfo& type, Function<void(World&, void*)> source) {
    driver_->set_source(type, std::move(source));
}

Status Client::send_value(const TypeInfo& type, const void* value) { return driver_->send_message(type, value); }

}  // namespace shoal
