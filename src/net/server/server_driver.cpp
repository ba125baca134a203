#include "net/server/server_driver.hpp"

#include <algorithm>
#include <chrono>

#include "net/server/server_options.hpp"

namespace shoal {
namespace detail::net {
namespace {

using Seat = ServerDriver::Seat;

/// Chooses a client's seat: the one that has its token, else the first free one, else the one whose client has been
/// away longest. Null if all are in use.
Seat* choose_seat(std::span<Seat> seats, const Key& token) {
    const auto rank = [&](const Seat& seat) {
        return std::tuple(!seat.taken || !same_token(seat.token, token), seat.taken, seat.client != nullptr,
                          seat.left_at);
    };
    const auto best = std::ranges::min_element(seats, {}, rank);
    return best == seats.end() || (best->client && !same_token(best->token, token)) ? nullptr : &*best;
}

[[noreturn]] void fail_under_rollback(std::string_view member) {
    fail({"Server::", member, " is for replication, and this is a rollback server"});
}

}  // namespace

Result<Listener> ServerDriver::listen(const App& app, const ServerOptions& options, int seats) {
    if (const Status valid = check_options(options); !valid) return valid.error();
    if (const float dt = app.world().singleton<const Time>().dt; dt > 1 || dt < 0.9999F / max_tick_rate)
        return Error{concat({"a server needs from 1 to ", max_tick_rate, " ticks a second, not ", 1 / dt})};
    return open_listener(options, seats);
}

ServerDriver::ServerDriver(App& app, const Protocol& protocol, ServerOptions options, Listener listener, int seats)
    : NetDriver(app, protocol, std::move(listener.owned)),
      options_(std::move(options)),
      interval_(snapshot_interval(options_, dt())),
      seats_(seats),
      address_(link_.endpoint().local_address()),
      websocket_address_(std::move(listener.websocket_address)) {
    world_.set_singleton(Server(*this));
}

ServerDriver::~ServerDriver() {
    for (const Seat& seat : seats_) {
        if (seat.client) seat.client->send_reliable(write_disconnect("the server has shut down"));
    }
    link_.flush(true);
}

void ServerDriver::set_avatar(int /*id*/, Entity /*entity*/) { fail_under_rollback("set_avatar"); }

Status ServerDriver::set_predicted(int /*id*/, Entity /*entity*/, bool is_predicted) {
    fail_under_rollback(is_predicted ? "predict" : "stop_predicting");
}

std::optional<PastPose> ServerDriver::seen_by(int /*id*/, Entity /*entity*/) { fail_under_rollback("seen_by"); }

Status ServerDriver::send_message(std::optional<int> id, const TypeInfo& /*type*/, const void* /*value*/) {
    fail_under_rollback(id ? "send" : "broadcast");
}

void ServerDriver::handle_event(TransportEvent& event) {
    const auto seated = seated_.find(event.connection);
    if (seated == seated_.end()) {
        if (std::optional<PendingConnections::VerifiedClient> verified = pending_.handle_event(event, now_))
            admit(*verified);
        return;
    }
    const int id = seated->second;
    SeatedClient& client = *seats_[id].client;
    const Status status =
        event.kind == TransportEvent::Kind::unreliable ? client.receive_datagram(event.bytes, now_, stats().rejected)
        : event.kind == TransportEvent::Kind::reliable ? client.receive_reliable(event.bytes, now_, world_, id)
                                                       : Error{"it closed the connection"};
    if (!status)
        disconnect(id, status.error().message, event.kind != TransportEvent::Kind::disconnected && !client.has_left());
}

void ServerDriver::admit(PendingConnections::VerifiedClient& verified) {
    const JoinRequest& join_request = verified.join_request;
    Welcome welcome{0, {}, next_tick(), dt(), interval_, options_.timeout};
    if (join_request.role == Role::query) {
        welcome.info = info();
        link_.send(verified.connection, Delivery::reliable,
                   verified.channel.seal_reliable(write_welcome(welcome).bytes()));
        return pending_.linger(verified.connection, now_);
    }
    const Result<std::span<Seat>> open = seats_for(join_request);
    if (!open) return pending_.refuse(verified, open.error().message, now_);
    Seat* const seat = choose_seat(*open, join_request.token);
    const bool watches = join_request.role == Role::spectator;
    if (!seat) {
        return pending_.refuse(
            verified, concat({"the server is full (", open->size(), " seats", watches ? " for spectators)" : ")"}),
            now_);
    }
    const int id = welcome.id = static_cast<int>(seat - seats_.data());
    const bool returns = seat->taken && same_token(seat->token, join_request.token);
    if (seat->client) disconnect(id, "it has joined again on another connection", true);
    if (seat->taken && !returns) forget(id);

    seat->taken = true;
    seat->token = join_request.token;
    seat->name = join_request.name.empty() ? concat({watches ? "Spectator " : "Player ", id + 1}) : join_request.name;
    seat->address = link_.endpoint().remote_address(verified.connection);
    seat->client = make_client(id, verified.connection, std::move(verified.channel));
    seated_[verified.connection] = id;
    welcome.name = seat->name;
    seat->client->send_reliable(write_welcome(welcome));
    announce(returns ? PeerEvent::Kind::returned : PeerEvent::Kind::joined, id);
    on_seat_changed(id);
}

void ServerDriver::disconnect(int id, const std::string& reason, bool tell) {
    Seat& seat = seats_[id];
    const std::unique_ptr<SeatedClient> client = std::move(seat.client);
    seated_.erase(client->connection());
    if (tell && client->send_reliable(write_disconnect(concat({"the server has dropped this client: ", reason})))) {
        pending_.linger(client->connection(), now_);
    } else {
        link_.endpoint().close(client->connection());
    }
    seat.left_at = now_;
    seat.backlog_overflowed = false;
    announce(PeerEvent::Kind::left, id, reason);
    on_seat_changed(id);
}

void ServerDriver::forget(int id) {
    announce(PeerEvent::Kind::forgotten, id);
    seats_[id] = {};
}

void ServerDriver::announce(PeerEvent::Kind kind, int id, std::string_view reason) {
    const Seat& seat = seats_[id];
    send_event(world_, PeerEvent{kind, id, seat.name, seat.address, std::string(reason), seat.avatar});
}

void ServerDriver::after_receiving() {
    pending_.close_expired(now_);
    for (int id = 0; id < std::ssize(seats_); ++id) {
        const Seat& seat = seats_[id];
        if (seat.client && now_ - seat.client->channel().last_received_at() > options_.timeout)
            disconnect(id, concat({"it was silent for ", options_.timeout, " seconds"}), false);
        if (seat.taken && !seat.client && now_ - seat.left_at >= options_.keep_seat) forget(id);
    }
}

std::span<Peer> ServerDriver::list_peers() {
    std::vector<Peer>& peers = world_.singleton<Peers>().all;
    std::size_t count = 0;
    for (int id = 0; id < std::ssize(seats_); ++id) {
        Seat& seat = seats_[id];
        if (const std::optional<std::string> reason = seat.kick_reason) {
            if (seat.client) disconnect(id, *reason, true);
            forget(id);
        }
        if (seat.backlog_overflowed) disconnect(id, "it could not keep up with the server's messages", false);
        if (!seat.client) continue;
        Peer& peer = count < peers.size() ? peers[count] : peers.emplace_back();
        ++count;
        peer.id = id;
        peer.name = seat.name;
        peer.avatar = world_.alive(seat.avatar) ? seat.avatar : Entity();
        peer.round_trip_ms = 1000 * seat.client->channel().round_trip();
    }
    peers.resize(count);
    return peers;
}

void ServerDriver::before_sending() {
    NetStats& totals = stats();
    totals.round_trip_ms = totals.loss = 0;
    for (const auto& [connection, id] : seated_) {
        const SeatedClient& client = *seats_[id].client;
        totals.round_trip_ms += 1000 * client.channel().round_trip() / static_cast<double>(seated_.size());
        totals.loss += client.channel().loss() / static_cast<double>(seated_.size());
    }
}

void ServerDriver::timed(FunctionRef<void()> work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    stats().busy += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace detail::net

const std::string& Server::address() const { return driver_->address(); }

const std::string& Server::websocket_address() const { return driver_->websocket_address(); }

void Server::set_avatar(int id, Entity entity) { driver_->set_avatar(id, entity); }

Status Server::predict(int id, Entity entity) { return driver_->set_predicted(id, entity, true); }

void Server::stop_predicting(int id, Entity entity) { driver_->set_predicted(id, entity, false).require(); }

void Server::set_viewpoint(int id, vec3 point) {
    if (auto* const seat = driver_->seat(id)) seat->viewpoint = point;
}

std::optional<PastPose> Server::seen_by(int id, Entity entity) const { return driver_->seen_by(id, entity); }

void Server::kick(int id, std::string_view reason) {
    if (auto* const seat = driver_->seat(id)) seat->kick_reason = reason;
}

Status Server::send_value(std::optional<int> id, const TypeInfo& type, const void* value) {
    return driver_->send_message(id, type, value);
}

}  // namespace shoal
