#include <shoal/net/server.hpp>

#include <shoal/jobs/timeline.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "net/driver.hpp"
#include "net/server/client_connection.hpp"
#include "net/server/lag_compensation.hpp"
#include "net/server/message_outbox.hpp"
#include "net/server/pending_connections.hpp"
#include "net/server/server_options.hpp"

namespace shoal {
namespace detail::net {

/// Runs a server: assigns seats to clients, feeds their inputs to each tick, and sends them snapshots and messages.
class ServerDriver final : public NetDriver {
public:
    /// A player's place on the server, indexed by peer id. A seat outlasts a connection, so that its client can
    /// reconnect.
    struct Seat {
        bool taken = false;
        Key token = {};
        std::string name = {};
        std::string address = {};
        Entity avatar = {};
        vec3 viewpoint{0};
        /// The seat's connection. Null while the client is away, which it has been since `left_at`.
        std::unique_ptr<ClientConnection> client = {};
        double left_at = 0;
        /// Set by `Server::kick`: why the client is to be removed before the next tick.
        std::optional<std::string> kick_reason = {};
        /// Whether a message did not fit in the client's backlog, so that the client must lose its connection.
        bool backlog_overflowed = false;
    };

    ServerDriver(App& app, const Protocol& protocol, ServerOptions options, OwnedEndpoint endpoint)
        : NetDriver(app, protocol, std::move(endpoint)),
          options_(std::move(options)),
          address_(link_.endpoint().local_address()),
          interval_(snapshot_interval(options_, dt())),
          history_(protocol_, std::lround(options_.max_rewind / dt())),
          seats_(options_.max_clients) {
        world_.set_singleton(Server(*this));
        update_table(static_cast<Tick>(world_.singleton<const Time>().tick));
    }

    ~ServerDriver() override {
        for (const Seat& seat : seats_) {
            if (seat.client) seat.client->send_reliable(write_disconnect("the server has shut down"));
        }
        link_.flush(true);
    }

    const std::string& address() const { return address_; }

    /// Returns the seat with a peer id, or null if no client has that seat.
    Seat* seat(int id) { return id >= 0 && id < std::ssize(seats_) && seats_[id].taken ? &seats_[id] : nullptr; }

    void set_avatar(int id, Entity entity) {
        if (!seat(id) || seats_[id].avatar == entity) return;
        for (Seat& other : seats_) other.avatar = other.avatar == entity ? Entity() : other.avatar;
        seats_[id].avatar = entity;
    }

    std::optional<PastPose> seen_by(int id, Entity entity) {
        const NetId named = table_.id_of(entity);
        if (named == 0) return std::nullopt;
        const CompiledProtocol::Kind& kind = protocol_.kinds()[table_.entry(slot_of(named)).kind];
        SHOAL_REQUIRE(kind.rule.remembered, "Server::seen_by cannot tell where a ",
                      protocol_.empty_shares()[kind.first_share].kind, " was: set `remembered` in its KindRule");
        const Seat* const viewer = seat(id);
        const double delay = viewer && viewer->client ? viewer->client->inputs().current().delay : 0;
        return history_.pose_of(named, kind, delay / TickInput::delay_steps);
    }

    Status send(std::optional<int> id, const TypeInfo& type, const void* value) {
        Result<MessageOutbox::Message> message = MessageOutbox::encode(protocol_, table_, id, type, value);
        if (!message) return message.error();
        const ClientConnection* const client = id && seat(*id) ? seats_[*id].client.get() : nullptr;
        if (id && (!client || !client->has_room_for(message->payload))) {
            return Error{concat({"cannot send ", type.schema().name, ": client ", *id,
                                 client ? " has too much waiting" : " is not connected"})};
        }
        outbox_.must_wait(*message) ? outbox_.add(std::move(*message)) : send_now(*message);
        return {};
    }

private:
    void send_now(const MessageOutbox::Message& message) {
        for (Seat& to : message.to ? std::span(seats_).subspan(*message.to, 1) : std::span(seats_)) {
            if (to.client && !to.backlog_overflowed) to.backlog_overflowed = !to.client->send_reliable(message.payload);
        }
    }

    void handle_event(TransportEvent& event) override {
        const auto seated = seated_.find(event.connection);
        if (seated == seated_.end()) {
            if (std::optional<PendingConnections::VerifiedClient> verified = pending_.handle_event(event, now_))
                admit(*verified);
            return;
        }
        const int id = seated->second;
        ClientConnection& client = *seats_[id].client;
        const Status status = event.kind == TransportEvent::Kind::unreliable
                                  ? client.receive_datagram(event.bytes, now_, stats().rejected)
                              : event.kind == TransportEvent::Kind::reliable
                                  ? client.receive_reliable(event.bytes, now_, world_, id)
                                  : Error{"it closed the connection"};
        if (!status)
            disconnect(id, status.error().message,
                       event.kind != TransportEvent::Kind::disconnected && !client.has_left());
    }

    /// Chooses a client's seat: the one that has its token, else the first free one, else the one whose client has been
    /// away longest. Null if the server is full.
    Seat* seat_for(const Key& token) {
        const auto rank = [&](const Seat& seat) {
            return std::tuple(!seat.taken || !same_token(seat.token, token), seat.taken, seat.client != nullptr,
                              seat.left_at);
        };
        Seat& best = *std::ranges::min_element(seats_, {}, rank);
        return best.client && !same_token(best.token, token) ? nullptr : &best;
    }

    void admit(PendingConnections::VerifiedClient& verified) {
        const JoinRequest& join_request = verified.join_request;
        Seat* const seat = seat_for(join_request.token);
        if (!seat) return pending_.refuse(verified, concat({"the server is full (", seats_.size(), " seats)"}), now_);
        const auto id = static_cast<int>(seat - seats_.data());
        const bool returns = seat->taken && same_token(seat->token, join_request.token);
        if (seat->client) disconnect(id, "it has joined again on another connection", true);
        if (seat->taken && !returns) forget(id);

        seat->taken = true;
        seat->token = join_request.token;
        seat->name = join_request.name.empty() ? concat({"Player ", id + 1}) : join_request.name;
        seat->address = link_.endpoint().remote_address(verified.connection);
        seat->client = std::make_unique<ClientConnection>(
            ClientConnection::Context{protocol_, options_, table_, link_, dt(), interval_}, verified.connection,
            std::move(verified.channel));
        seated_[verified.connection] = id;
        seat->client->send_reliable(write_welcome({id, seat->name, table_.tick(), dt(), interval_, options_.timeout}));
        announce(returns ? PeerEvent::Kind::returned : PeerEvent::Kind::joined, id);
    }

    /// Ends a seat's connection, and keeps the seat. With `tell`, the client is sent the reason and does not reconnect.
    void disconnect(int id, const std::string& reason, bool tell) {
        Seat& seat = seats_[id];
        const std::unique_ptr<ClientConnection> client = std::move(seat.client);
        seated_.erase(client->connection());
        if (tell && client->send_reliable(write_disconnect(concat({"the server has dropped this client: ", reason})))) {
            pending_.linger(client->connection(), now_);
        } else {
            link_.endpoint().close(client->connection());
        }
        seat.left_at = now_;
        seat.backlog_overflowed = false;
        announce(PeerEvent::Kind::left, id, reason);
    }

    void forget(int id) {
        announce(PeerEvent::Kind::forgotten, id);
        seats_[id] = {};
    }

    void announce(PeerEvent::Kind kind, int id, std::string_view reason = {}) {
        const Seat& seat = seats_[id];
        send_event(world_, PeerEvent{kind, id, seat.name, seat.address, std::string(reason), seat.avatar});
    }

    void after_receiving() override {
        pending_.close_expired(now_);
        for (int id = 0; id < std::ssize(seats_); ++id) {
            const Seat& seat = seats_[id];
            if (seat.client && now_ - seat.client->channel().last_received_at() > options_.timeout)
                disconnect(id, concat({"it was silent for ", options_.timeout, " seconds"}), false);
            if (seat.taken && !seat.client && now_ - seat.left_at >= options_.keep_seat) forget(id);
        }
    }

    void prepare_tick() override {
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
            if (!seat.client->inputs().advance(table_.tick())) ++stats().late_inputs;
            Peer& peer = count < peers.size() ? peers[count] : peers.emplace_back();
            ++count;
            peer.id = id;
            peer.name = seat.name;
            peer.avatar = world_.alive(seat.avatar) ? seat.avatar : Entity();
            peer.round_trip_ms = 1000 * seat.client->channel().round_trip();
            protocol_.set_peer_input(peer, seat.client->inputs().current().row,
                                     [&](NetId named) { return table_.entity_of(named); });
        }
        peers.resize(count);
    }

    /// Brings the replication table up to date. The table counts its own ticks, which go on even if the world is loaded
    /// or rewound.
    void update_table(Tick tick) {
        table_.update(world_, tick);
        history_.record(world_, table_);
        stats().replicated = table_.entity_count();
    }

    void finish_tick() override {
        const Activity activity(world_.jobs().timeline(), "net.snapshots");
        update_table(table_.tick() + 1);
        outbox_.release(table_, [&](const MessageOutbox::Message& message) { send_now(message); });
        // Clients get their snapshots on different ticks, so that every tick has the same work.
        due_.clear();
        for (int id = 0; id < std::ssize(seats_); ++id) {
            if (seats_[id].client && (table_.tick() + id) % interval_ == 0) due_.push_back(&seats_[id]);
        }
        world_.jobs().parallel_for(due_.size(), 1, [&](std::size_t begin, std::size_t end) {
            for (const Seat* seat : std::span(due_).subspan(begin, end - begin))
                seat->client->write_snapshot(world_, seat->avatar, seat->viewpoint, now_);
        });
        for (const Seat* seat : due_) {
            stats().snapshots += seat->client->send_datagrams() ? 1 : 0;
            seat->client->replicator().report(stats().shares);
        }
    }

    void before_sending() override {
        NetStats& totals = stats();
        totals.round_trip_ms = totals.loss = 0;
        for (const auto& [connection, id] : seated_) {
            ClientConnection& client = *seats_[id].client;
            client.keep_alive(now_);
            client.send_datagrams();
            totals.round_trip_ms += 1000 * client.channel().round_trip() / static_cast<double>(seated_.size());
            totals.loss += client.channel().loss() / static_cast<double>(seated_.size());
        }
    }

    void timed(FunctionRef<void()> work) override {
        const auto start = std::chrono::steady_clock::now();
        work();
        stats().busy += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    const ServerOptions options_;
    const std::string address_;
    const int interval_;
    ReplicationTable table_{protocol_};
    LagCompensationHistory history_;
    MessageOutbox outbox_;
    PendingConnections pending_{world_, protocol_, options_.secret, link_};
    std::vector<Seat> seats_;
    std::map<ConnectionId, int> seated_;
    std::vector<const Seat*> due_;
};

}  // namespace detail::net

const std::string& Server::address() const { return driver_->address(); }

void Server::set_avatar(int id, Entity entity) { driver_->set_avatar(id, entity); }

void Server::set_viewpoint(int id, vec3 point) {
    if (auto* const seat = driver_->seat(id)) seat->viewpoint = point;
}

std::optional<PastPose> Server::seen_by(int id, Entity entity) const { return driver_->seen_by(id, entity); }

void Server::kick(int id, std::string_view reason) {
    if (auto* const seat = driver_->seat(id)) seat->kick_reason = reason;
}

Status Server::send_value(std::optional<int> id, const TypeInfo& type, const void* value) {
    return driver_->send(id, type, value);
}

Status serve(App& app, const Protocol& protocol, const ServerOptions& options) {
    using namespace detail::net;
    if (Status valid = check_options(options); !valid) return valid;
    if (const float dt = app.world().singleton<const Time>().dt; dt > 1 || dt < 0.9999F / max_tick_rate)
        return Error{detail::concat({"a server needs from 1 to ", max_tick_rate, " ticks a second, not ", 1 / dt})};
    const std::shared_ptr<Transport> transport = options.transport ? options.transport : enet_transport();
    Result<std::unique_ptr<Transport::Endpoint>> endpoint = transport->listen(options.address, options.max_clients);
    if (!endpoint) return endpoint.error();
    app.observe<ServerDriver>(protocol, options, OwnedEndpoint{transport, std::move(*endpoint)});
    return {};
}

}  // namespace shoal
