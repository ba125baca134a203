#include <shoal/net/client.hpp>

#include <shoal/jobs/timeline.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "net/client/clock_sync.hpp"
#include "net/client/connector.hpp"
#include "net/client/message_inbox.hpp"
#include "net/client/predictor.hpp"
#include "net/driver.hpp"
#include "net/security/rate_limit.hpp"
#include "net/security/sanitize_text.hpp"

namespace shoal {
namespace detail::net {
namespace {

std::shared_ptr<Transport> transport_for(const ClientOptions& options) {
    return options.transport ? options.transport : enet_transport();
}

}  // namespace

/// Runs a client: connects and reconnects, takes in snapshots, predicts the avatar, and shows the other entities.
class ClientDriver final : public NetDriver {
public:
    using State = Client::State;

    ClientDriver(App& app, const Protocol& protocol, const ClientOptions& options, const std::string& address,
                 OwnedEndpoint endpoint)
        : NetDriver(app, protocol, std::move(endpoint)),
          chosen_transport_(options.transport),
          connector_(make_connector(options, address)) {
        world_.set_singleton(Client(*this));
        app.set_time_scale(0);
    }

    ~ClientDriver() override { leave(); }

    State state() const { return state_; }
    const std::string& reason() const { return reason_; }

    void set_source(const TypeInfo& type, Function<void(World&, void*)> source) {
        SHOAL_REQUIRE(protocol_.input_type() && *protocol_.input_type() == type, "the source returns a ", type.name,
                      ", which is not what Protocol::input has named");
        source_ = std::move(source);
    }

    Status send(const TypeInfo& type, const void* value) {
        BitWriter payload = begin_payload(PayloadType::message);
        const auto id_of = [&](Entity entity) { return replicas_.id_of(entity); };
        if (Status written = protocol_.write_message(payload, Sender::client, type, value, id_of); !written)
            return written;
        if (peers_.resimulating) return {};  // The first run of this tick has sent the message.
        const auto refused = [&](const char* why) { return Error{concat({"cannot send ", type.schema().name, why})}; };
        if (!session_ || has_left_) return refused(": there is no connection");
        if (link_.endpoint().backlog(session_->connection) + payload.bytes().size() > max_client_backlog ||
            !session_->message_limit.take(message_cost(payload.bytes().size()), now_))
            return refused(" yet: a client may send 64 messages or 64 KiB a second");
        send_reliable(payload);
        return {};
    }

    /// Sends a disconnect packet, and leaves it to the server to close the connection. Closing it here could lose
    /// packets that the server has yet to read.
    void leave() {
        if (state_ == State::closed) return;
        if (session_ && !has_left_) send_reliable(write_disconnect(""));
        has_left_ = true;
        app_.set_time_scale(0);
        link_.flush(true);
        connector_->disconnect();
        state_ = State::closed;
        reason_ = "left the game";
    }

    Status rejoin(const ClientOptions& options) {
        const bool keeps_transport = options.transport == chosen_transport_;
        const std::shared_ptr<Transport> transport = keeps_transport ? link_.transport() : transport_for(options);
        const Result<std::string> address = Connector::check(options, *transport);
        if (!address) return address.error();
        if (keeps_transport) {
            leave();
        } else {
            Result<std::unique_ptr<Transport::Endpoint>> endpoint = transport->open();
            if (!endpoint) return endpoint.error();
            leave();
            link_.replace_endpoint({transport, std::move(*endpoint)});
            chosen_transport_ = options.transport;
        }
        connector_ = make_connector(options, *address);
        state_ = State::connecting;
        reason_.clear();
        return {};
    }

private:
    /// The state that lasts for one connection to the server.
    struct Session {
        ConnectionId connection;
        SecureChannel channel;
        Welcome welcome;
        ClockSync clock{welcome.dt, welcome.interval};
        TokenBucket message_limit = message_rate_limit(0);
        bool has_new_input = false;
    };

    std::unique_ptr<Connector> make_connector(ClientOptions options, const std::string& address) {
        if (options.identity.empty()) options.identity = own_identity_;
        return std::make_unique<Connector>(link_, address, options, protocol_);
    }

    void handle_event(TransportEvent& event) override {
        if (state_ == State::closed || has_left_) return;
        if (!session_) {
            Result<std::optional<Connector::Joined>> outcome = connector_->handle_event(event, now_);
            if (!outcome) return close(outcome.error().message);
            if (std::optional<Connector::Joined>& joined = *outcome) start_session(*joined);
        } else if (event.connection == session_->connection) {
            if (event.kind == TransportEvent::Kind::disconnected)
                return reconnect("the server has closed the connection");
            const Status status = event.kind == TransportEvent::Kind::reliable ? receive_reliable(event.bytes)
                                                                               : receive_snapshot(event.bytes);
            if (!status) close(status.error().message);
        }
    }

    void start_session(Connector::Joined& joined) {
        session_ = std::make_unique<Session>(Session{joined.connection, std::move(joined.channel), joined.welcome});
        replicas_.reset();
        world_.singleton<Time>().dt = joined.welcome.dt;
        Peer& self = world_.singleton<Peers>().all.emplace_back();
        self.id = joined.welcome.id;
        self.name = joined.welcome.name;
        protocol_.set_peer_input(self, protocol_.default_input(), [](NetId) { return Entity(); });
    }

    void disconnect() {
        if (session_) link_.endpoint().close(session_->connection);
        session_.reset();
        connector_->disconnect();
        world_.singleton<Peers>().all.clear();
    }

    void close(std::string reason) {
        disconnect();
        state_ = State::closed;
        reason_ = std::move(reason);
    }

    void reconnect(std::string reason) {
        disconnect();
        state_ = State::reconnecting;
        reason_ = std::move(reason);
    }

    static Status as_server_fault(const Status& status) {
        return status
                   ? status
                   : Error{sanitize_text(concat({"the server sent ", status.error().message}), max_reason_characters)};
    }

    Status receive_reliable(std::string_view packet) {
        std::optional<BitReader> in = session_->channel.open_reliable(packet, now_);
        if (!in) return Error{"a packet from the server was forged or damaged"};
        const PayloadType type = read_payload_type(*in);
        if (type == PayloadType::message) {
            inbox_.add(in->bytes(), now_);
            return {};
        }
        const std::optional<std::string> reason = type == PayloadType::disconnect ? read_disconnect(*in) : std::nullopt;
        return Error{reason.value_or("the server sent a malformed packet")};
    }

    Status receive_snapshot(std::string_view packet) {
        std::optional<SecureChannel::Datagram> datagram = session_->channel.open_datagram(packet, now_);
        if (!datagram) {
            ++stats().rejected;
            return {};
        }
        ClockSync& clock = session_->clock;
        const SnapshotHeader header =
            read_snapshot_header(datagram->in, std::max(clock.newest_snapshot(), session_->welcome.tick));
        if (!datagram->in.ok()) return as_server_fault(Error{"a malformed snapshot"});
        stats().snapshots += header.tick > clock.newest_snapshot() ? 1 : 0;
        clock.on_snapshot(header, now_);
        // A paused client shows nothing new, and must still let go of old samples.
        const auto shown = std::max(static_cast<Tick>(clock.render_time().tick) - 1, header.tick - history_ticks / 2);
        return as_server_fault(replicas_.read_records(datagram->in, header.tick, shown));
    }

    void after_receiving() override {
        if (std::exchange(has_left_, false)) {
            session_.reset();
            disconnect();
        }
        if (const Status read = inbox_.deliver(protocol_, replicas_, world_, now_); !read)
            close(as_server_fault(read).error().message);
        if (session_ && now_ - session_->channel.last_received_at() > session_->welcome.timeout)
            reconnect(concat({"the server was silent for ", session_->welcome.timeout, " seconds"}));
        if (!session_ && state_ != State::closed) {
            if (const Status trying = connector_->update(now_); !trying)
                close(concat({reason_, reason_.empty() ? "" : ", and then there was ", trying.error().message}));
        }
        if (session_ && session_->clock.newest_snapshot() != never) sync_clock();
        app_.set_time_scale(is_playing() ? session_->clock.time_scale() : 0);
    }

    bool is_playing() const { return state_ == State::playing && session_; }
    Tick tick() const { return static_cast<Tick>(world_.singleton<const Time>().tick); }

    void sync_clock() {
        state_ = State::playing;
        reason_.clear();
        const Frame& frame = world_.singleton<const Frame>();
        const Tick coming = in_frame() ? frame.ticks : 1;
        const double round_trip = session_->channel.round_trip();
        const std::optional<Tick> set =
            session_->clock.adjust({tick() + coming, in_frame() ? frame.overshoot : 0}, round_trip, now_);
        if (set) {
            world_.singleton<Time>().tick = std::max<Tick>(*set - coming, 0);
            predictor_.clear_history();
        }
        stats().round_trip_ms = world_.singleton<Peers>().all.at(0).round_trip_ms = 1000 * round_trip;
        stats().loss = session_->channel.loss();
        stats().silence = now_ - session_->channel.last_received_at();
        replicas_.report(stats());
    }

    void prepare_tick() override {
        if (!is_playing()) return;
        const Activity activity(world_.jobs().timeline(), "net.predict");
        ClockSync& clock = session_->clock;
        // Predicted ticks may read replicated singletons, so those must be in the world before the first such tick.
        if (clock.render_time().dt == 0) show();
        predictor_.before_tick(tick());

        const double ahead = stats().ticks_ahead = static_cast<double>(tick()) - clock.render_time().tick;
        const auto fill = [&](void* value) {
            if (source_) source_(world_, value);
        };
        Row row = protocol_.make_input(fill, [&](Entity entity) { return replicas_.id_of(entity); });
        const Status valid = protocol_.nudge_input_into_range(row);
        SHOAL_REQUIRE(valid, "the server would refuse this client's input: ", valid.error().message);
        const double delay = std::clamp<double>(ahead, 0, history_ticks) * TickInput::delay_steps;
        predictor_.use_input({tick(), std::move(row), static_cast<std::uint32_t>(std::lround(delay))});
        clock.begin_tick(tick());
        session_->has_new_input = true;
    }

    void finish_tick() override {
        if (!is_playing()) return;
        predictor_.after_tick(tick());
        ++ticks_unshown_;
    }

    /// Interpolates once a frame rather than once a tick, since only frames are seen.
    void after_sending() override {
        if (is_playing() && ticks_unshown_ > 0) show();
    }

    void show() {
        const Activity activity(world_.jobs().timeline(), "net.show");
        const RenderTime& render_time = session_->clock.advance(tick(), std::max(std::exchange(ticks_unshown_, 0), 1));
        stats().replicated = interpolate_replicas(world_, protocol_, replicas_, render_time);
        app_.schedule().run(groups::replicas);
        app_.schedule().run("transform");
    }

    /// Sends the input datagram. It repeats every input that the server has yet to acknowledge, so a lost one costs
    /// nothing.
    void before_sending() override {
        if (!session_ || has_left_) return;
        SecureChannel& channel = session_->channel;
        if (!std::exchange(session_->has_new_input, false) && now_ - channel.last_sent_at() < keep_alive_seconds)
            return;
        batch_.epoch = session_->clock.epoch();
        batch_.avatar = replicas_.avatar() ? replicas_.avatar()->id : 0;
        batch_.inputs.clear();
        for (Tick past = tick() - 1; is_playing() && past > session_->clock.acked_input(); --past) {
            const TickInput* const input = predictor_.input_of(past);
            if (!input || batch_.inputs.size() == InputBatch::max_inputs) break;
            batch_.inputs.push_back(*input);
        }
        channel.begin_datagram(packet_, now_);
        write_inputs(packet_, batch_, protocol_);
        link_.send(session_->connection, Delivery::unreliable, channel.seal_datagram(packet_, now_));
    }

    void send_reliable(const BitWriter& payload) {
        link_.send(session_->connection, Delivery::reliable, session_->channel.seal_reliable(payload.bytes()));
    }

    /// The world's singleton, held by reference because `send` is called by systems that have not declared Peers.
    const Peers& peers_ = world_.singleton<const Peers>();
    /// The `ClientOptions::transport` that the link's endpoint came from, which is null for the default.
    std::shared_ptr<Transport> chosen_transport_;
    State state_ = State::connecting;
    std::string reason_;
    const std::string own_identity_ = random_identity();
    std::unique_ptr<Connector> connector_;
    /// Whether `leave` has been called. `session_` then ends after the next poll, when the world may be changed.
    bool has_left_ = false;
    MessageInbox inbox_;
    int ticks_unshown_ = 0;
    std::unique_ptr<Session> session_;
    ReplicaTable replicas_{protocol_};
    Predictor predictor_{app_, protocol_, replicas_};
    Function<void(World&, void*)> source_;
    InputBatch batch_;
    BitWriter packet_;
};

}  // namespace detail::net

Status check_player_name(std::string_view name) { return detail::net::check_name(name); }

Client::State Client::state() const { return driver_->state(); }
const std::string& Client::reason() const { return driver_->reason(); }
void Client::leave() { driver_->leave(); }

Status Client::rejoin(const ClientOptions& options) { return driver_->rejoin(options); }

void Client::set_source(const TypeInfo& type, Function<void(World&, void*)> source) {
    driver_->set_source(type, std::move(source));
}

Status Client::send_value(const TypeInfo& type, const void* value) { return driver_->send(type, value); }

Status join(App& app, const Protocol& protocol, const ClientOptions& options) {
    using namespace detail::net;
    const std::shared_ptr<Transport> transport = transport_for(options);
    const Result<std::string> address = Connector::check(options, *transport);
    if (!address) return address.error();
    Result<std::unique_ptr<Transport::Endpoint>> endpoint = transport->open();
    if (!endpoint) return endpoint.error();
    app.observe<ClientDriver>(protocol, options, *address, OwnedEndpoint{transport, std::move(*endpoint)});
    return {};
}

}  // namespace shoal
