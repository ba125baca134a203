#include <shoal/net/client.hpp>

#include <shoal/jobs/timeline.hpp>

#include <cmath>

#include "net/clock.hpp"
#include "net/dialer.hpp"
#include "net/mail.hpp"
#include "net/plain_text.hpp"
#include "net/predictor.hpp"
#include "net/side.hpp"

namespace shoal {
namespace detail::net {

/// A client's connection, and the order of its work.
class ClientSide final : public Side {
public:
    using State = Client::State;

    ClientSide(App& app, const Protocol& protocol, const ClientOptions& options, const Address& address, Socket socket)
        : Side(app, protocol, std::move(socket)), dialer_(dial(options, address)) {
        world_.set_singleton(Client(*this));
        app.set_time_scale(0);
    }

    ~ClientSide() override { leave(); }

    State state() const { return state_; }
    const std::string& reason() const { return reason_; }

    void set_source(const TypeInfo& type, Function<void(World&, void*)> source) {
        SHOAL_REQUIRE(contract_.input_type() && *contract_.input_type() == type, "the source returns a ", type.name,
                      ", which is not what Protocol::input has named");
        source_ = std::move(source);
    }

    Status send(const TypeInfo& type, const void* value) {
        BitWriter letter = begin_letter(Letter::message);
        const auto id_of = [&](Entity entity) { return replicas_.id_of(entity); };
        if (Status written = contract_.write_message(letter, Sender::client, type, value, id_of); !written)
            return written;
        if (predictor_.resimulating()) return {};  // The first run of this tick has sent it.
        const auto refused = [&](const char* why) { return Error{concat({"cannot send ", type.schema().name, why})}; };
        if (!session_ || has_left_) return refused(": there is no connection");
        if (link_.socket().backlog(session_->connection) + letter.bytes().size() > max_client_backlog ||
            !session_->messages.take(message_cost(letter.bytes().size()), now_))
            return refused(" yet: a client may send 64 messages or 64 KiB a second");
        send_letter(letter);
        return {};
    }

    /// ENet's own goodbye would make the server drop what it has yet to read, so the server hangs up.
    void leave() {
        if (state_ == State::closed) return;
        if (session_ && !has_left_) send_letter(write_farewell(""));
        has_left_ = true;
        app_.set_time_scale(0);
        link_.flush(true);
        dialer_->hang_up();
        state_ = State::closed;
        reason_ = "left the game";
    }

    void rejoin(const ClientOptions& options, const Address& address) {
        leave();
        dialer_ = dial(options, address);
        state_ = State::connecting;
        reason_.clear();
    }

private:
    /// What lasts for one connection.
    struct Session {
        ConnectionId connection;
        Line line;
        Welcome welcome;
        SharedClock clock{welcome.dt, welcome.interval};
        Allowance messages = message_allowance(0);
        bool has_new_input = false;
    };

    std::unique_ptr<Dialer> dial(ClientOptions options, const Address& address) {
        if (options.identity.empty()) options.identity = own_identity_;
        return std::make_unique<Dialer>(link_, address, options, contract_);
    }

    void take(Delivery& delivery) override {
        if (state_ == State::closed || has_left_) return;
        if (!session_) {
            Result<std::optional<Dialer::Success>> outcome = dialer_->take(delivery, now_);
            if (!outcome) return close(outcome.error().message);
            if (std::optional<Dialer::Success>& success = *outcome) begin(*success);
        } else if (delivery.connection == session_->connection) {
            if (delivery.kind == Delivery::Kind::closed) return reconnect("the server has closed the connection");
            const Status status =
                delivery.kind == Delivery::Kind::reliable ? take_letter(delivery.bytes) : take_snapshot(delivery.bytes);
            if (!status) close(status.error().message);
        }
    }

    void begin(Dialer::Success& success) {
        session_ = std::make_unique<Session>(Session{success.connection, std::move(success.line), success.welcome});
        replicas_.start_over();
        world_.singleton<Time>().dt = success.welcome.dt;
        Peer& self = world_.singleton<Peers>().all.emplace_back();
        self.id = success.welcome.id;
        self.name = success.welcome.name;
        contract_.give_input(self, contract_.default_input(), [](NetId) { return Entity(); });
    }

    void hang_up() {
        if (session_) link_.socket().drop(session_->connection);
        session_.reset();
        dialer_->hang_up();
        world_.singleton<Peers>().all.clear();
    }

    void close(std::string reason) {
        hang_up();
        state_ = State::closed;
        reason_ = std::move(reason);
    }

    void reconnect(std::string reason) {
        hang_up();
        state_ = State::reconnecting;
        reason_ = std::move(reason);
    }

    static Status blame(const Status& status) {
        return status ? status
                      : Error{plain_text(concat({"the server sent ", status.error().message}), max_reason_characters)};
    }

    Status take_letter(std::string_view packet) {
        std::optional<BitReader> in = session_->line.open_reliable(packet, now_);
        if (!in) return Error{"a packet from the server was forged or damaged"};
        const Letter letter = read_letter(*in);
        if (letter == Letter::message) {
            inbox_.add(in->bytes(), now_);
            return {};
        }
        const std::optional<std::string> reason = letter == Letter::farewell ? read_farewell(*in) : std::nullopt;
        return Error{reason.value_or("the server sent a malformed packet")};
    }

    Status take_snapshot(std::string_view packet) {
        std::optional<Line::Datagram> datagram = session_->line.open_datagram(packet, now_);
        if (!datagram) {
            ++stats().rejected;
            return {};
        }
        SharedClock& clock = session_->clock;
        const SnapshotHead head = read_snapshot_head(datagram->in, std::max(clock.heard(), session_->welcome.tick));
        if (!datagram->in.ok()) return blame(Error{"a malformed snapshot"});
        stats().snapshots += head.tick > clock.heard() ? 1 : 0;
        clock.hear(head, now_);
        // A client that is paused shows nothing new, and must not keep all that comes.
        const auto shown = std::max(static_cast<Tick>(clock.moment().tick) - 1, head.tick - memory_ticks / 2);
        return blame(replicas_.take(datagram->in, head.tick, shown));
    }

    void after_receiving() override {
        if (std::exchange(has_left_, false)) {
            session_.reset();
            hang_up();
        }
        if (const Status read = inbox_.deliver(contract_, replicas_, world_, now_); !read)
            close(blame(read).error().message);
        if (session_ && now_ - session_->line.heard_at() > session_->welcome.timeout)
            reconnect(concat({"the server was silent for ", session_->welcome.timeout, " seconds"}));
        if (!session_ && state_ != State::closed) {
            if (const Status hopeful = dialer_->keep_trying(now_); !hopeful)
                close(concat({reason_, reason_.empty() ? "" : ", and then there was ", hopeful.error().message}));
        }
        if (session_ && session_->clock.heard() != never) keep_time();
        app_.set_time_scale(is_playing() ? session_->clock.pace() : 0);
    }

    bool is_playing() const { return state_ == State::playing && session_; }
    Tick tick() const { return static_cast<Tick>(world_.singleton<const Time>().tick); }

    void keep_time() {
        state_ = State::playing;
        reason_.clear();
        const Frame& frame = world_.singleton<const Frame>();
        const Tick coming = in_frame() ? frame.ticks : 1;
        const double round_trip = session_->line.round_trip();
        const std::optional<Tick> set =
            session_->clock.steer({tick() + coming, in_frame() ? frame.overshoot : 0}, round_trip, now_);
        if (set) {
            world_.singleton<Time>().tick = std::max<Tick>(*set - coming, 0);
            predictor_.forget();
        }
        stats().round_trip_ms = world_.singleton<Peers>().all.at(0).round_trip_ms = 1000 * round_trip;
        stats().loss = session_->line.loss();
        stats().silence = now_ - session_->line.heard_at();
        replicas_.report(stats());
    }

    void prepare_tick() override {
        if (!is_playing()) return;
        const Activity activity(world_.jobs().timeline(), "net.predict");
        SharedClock& clock = session_->clock;
        // Predictions rely on the singletons, so those must be there before the first.
        if (clock.moment().dt == 0) show();
        predictor_.before_tick(tick());

        const double ahead = stats().ticks_ahead = static_cast<double>(tick()) - clock.moment().tick;
        const auto fill = [&](void* value) {
            if (source_) source_(world_, value);
        };
        Row row = contract_.make_input(fill, [&](Entity entity) { return replicas_.id_of(entity); });
        const Status valid = contract_.mend_input(row);
        SHOAL_REQUIRE(valid, "the server would refuse this client's input: ", valid.error().message);
        const double delay = std::clamp<double>(ahead, 0, memory_ticks) * TickInput::delay_steps;
        predictor_.use_input({tick(), std::move(row), static_cast<std::uint32_t>(std::lround(delay))});
        clock.begin_tick(tick());
        session_->has_new_input = true;
    }

    void finish_tick() override {
        if (!is_playing()) return;
        predictor_.after_tick(tick());
        ++ticks_unshown_;
    }

    /// Only once a frame, since nobody would see more.
    void after_sending() override {
        if (is_playing() && ticks_unshown_ > 0) show();
    }

    void show() {
        const Activity activity(world_.jobs().timeline(), "net.show");
        const Moment& moment = session_->clock.advance(tick(), std::max(std::exchange(ticks_unshown_, 0), 1));
        stats().replicated = display(world_, contract_, replicas_, moment);
        app_.schedule().run(groups::replicas);
        app_.schedule().run("transform");
    }

    /// Each has every input that the server has yet to confirm, so one that is lost costs nothing.
    void before_sending() override {
        if (!session_ || has_left_) return;
        Line& line = session_->line;
        if (!std::exchange(session_->has_new_input, false) && now_ - line.spoke_at() < keep_alive_seconds) return;
        batch_.epoch = session_->clock.epoch();
        batch_.avatar = replicas_.own() ? replicas_.own()->id : 0;
        batch_.inputs.clear();
        for (Tick past = tick() - 1; is_playing() && past > session_->clock.delivered(); --past) {
            const TickInput* const input = predictor_.input_of(past);
            if (!input || batch_.inputs.size() == InputBatch::max_inputs) break;
            batch_.inputs.push_back(*input);
        }
        line.begin_datagram(packet_, now_);
        write_inputs(packet_, batch_, contract_);
        link_.send(session_->connection, Channel::datagram, line.seal_datagram(packet_, now_));
    }

    void send_letter(const BitWriter& letter) {
        link_.send(session_->connection, Channel::reliable, session_->line.seal_reliable(letter.bytes()));
    }

    State state_ = State::connecting;
    std::string reason_;
    const std::string own_identity_ = random_identity();
    std::unique_ptr<Dialer> dialer_;
    /// Whether `session_` has had its goodbye, and ends when the world can next be touched.
    bool has_left_ = false;
    Inbox inbox_;
    int ticks_unshown_ = 0;
    std::unique_ptr<Session> session_;
    Replicas replicas_{contract_};
    Predictor predictor_{app_, contract_, replicas_};
    Function<void(World&, void*)> source_;
    InputBatch batch_;
    BitWriter packet_;
};

}  // namespace detail::net

Status check_player_name(std::string_view name) { return detail::net::check_name(name); }

Client::State Client::state() const { return side_->state(); }
const std::string& Client::reason() const { return side_->reason(); }
void Client::leave() { side_->leave(); }

Status Client::rejoin(const ClientOptions& options) {
    const Result<detail::net::Address> address = detail::net::Dialer::check(options);
    if (!address) return address.error();
    side_->rejoin(options, *address);
    return {};
}

void Client::set_source(const TypeInfo& type, Function<void(World&, void*)> source) {
    side_->set_source(type, std::move(source));
}

Status Client::send_value(const TypeInfo& type, const void* value) { return side_->send(type, value); }

Status join(App& app, const Protocol& protocol, const ClientOptions& options) {
    using namespace detail::net;
    const Result<Address> address = Dialer::check(options);
    if (!address) return address.error();
    Result<Socket> socket = Socket::open();
    if (!socket) return socket.error();
    app.observe<ClientSide>(protocol, options, *address, std::move(*socket));
    return {};
}

}  // namespace shoal
