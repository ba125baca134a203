#include <shoal/net/server.hpp>

#include <shoal/jobs/timeline.hpp>

#include <chrono>
#include <cmath>

#include "net/guest.hpp"
#include "net/lobby.hpp"
#include "net/mail.hpp"
#include "net/past.hpp"
#include "net/server_options.hpp"
#include "net/side.hpp"

namespace shoal {
namespace detail::net {

/// Who has which seat, and the order of a server's work.
class ServerSide final : public Side {
public:
    /// It outlasts a connection, so that a client can come back.
    struct Seat {
        bool taken = false;
        Key ticket = {};
        std::string name = {};
        std::string address = {};
        Entity avatar = {};
        vec3 viewpoint{0};
        /// Null since `left_at`, if the client is away.
        std::unique_ptr<Guest> guest = {};
        double left_at = 0;
        /// Why it is to go before the next tick.
        std::optional<std::string> dismissal = {};
        /// Whether it has missed a message, and so must lose its connection.
        bool is_swamped = false;
    };

    ServerSide(App& app, const Protocol& protocol, ServerOptions options, Socket socket)
        : Side(app, protocol, std::move(socket)),
          options_(std::move(options)),
          address_(link_.socket().address().text()),
          interval_(snapshot_interval(options_, dt())),
          past_(contract_, std::lround(options_.max_rewind / dt())),
          seats_(options_.max_clients) {
        world_.set_singleton(Server(*this));
        update_ledger(static_cast<Tick>(world_.singleton<const Time>().tick));
    }

    ~ServerSide() override {
        for (const Seat& seat : seats_) {
            if (seat.guest) seat.guest->send_letter(write_farewell("the server has shut down"));
        }
        link_.flush(true);
    }

    const std::string& address() const { return address_; }

    /// Null unless it is taken.
    Seat* seat(int id) { return id >= 0 && id < std::ssize(seats_) && seats_[id].taken ? &seats_[id] : nullptr; }

    void set_avatar(int id, Entity entity) {
        if (!seat(id) || seats_[id].avatar == entity) return;
        for (Seat& other : seats_) other.avatar = other.avatar == entity ? Entity() : other.avatar;
        seats_[id].avatar = entity;
    }

    std::optional<PastPose> seen_by(int id, Entity entity) {
        const NetId named = ledger_.id_of(entity);
        if (named == 0) return std::nullopt;
        const Contract::Kind& kind = contract_.kinds()[ledger_.entry(slot_of(named)).kind];
        SHOAL_REQUIRE(kind.rule.remembered, "Server::seen_by cannot tell where a ",
                      contract_.empty_shares()[kind.first_share].kind, " was: set `remembered` in its KindRule");
        const Seat* const viewer = seat(id);
        const double delay = viewer && viewer->guest ? viewer->guest->inputs().current().delay : 0;
        return past_.pose_of(named, kind, delay / TickInput::delay_steps);
    }

    Status send(std::optional<int> id, const TypeInfo& type, const void* value) {
        Result<Outbox::Parcel> parcel = Outbox::pack(contract_, ledger_, id, type, value);
        if (!parcel) return parcel.error();
        const Guest* const guest = id && seat(*id) ? seats_[*id].guest.get() : nullptr;
        if (id && (!guest || !guest->has_room_for(parcel->letter))) {
            return Error{concat({"cannot send ", type.schema().name, ": client ", *id,
                                 guest ? " has too much waiting" : " is not connected"})};
        }
        outbox_.must_wait(*parcel) ? outbox_.add(std::move(*parcel)) : post(*parcel);
        return {};
    }

private:
    void post(const Outbox::Parcel& parcel) {
        for (Seat& to : parcel.to ? std::span(seats_).subspan(*parcel.to, 1) : std::span(seats_)) {
            if (to.guest && !to.is_swamped) to.is_swamped = !to.guest->send_letter(parcel.letter);
        }
    }

    void take(Delivery& delivery) override {
        const auto seated = seated_.find(delivery.connection);
        if (seated == seated_.end()) {
            if (std::optional<Lobby::Applicant> applicant = lobby_.take(delivery, now_)) admit(*applicant);
            return;
        }
        const int id = seated->second;
        Guest& guest = *seats_[id].guest;
        const Status status =
            delivery.kind == Delivery::Kind::datagram   ? guest.take_datagram(delivery.bytes, now_, stats().rejected)
            : delivery.kind == Delivery::Kind::reliable ? guest.take_reliable(delivery.bytes, now_, world_, id)
                                                        : Error{"it closed the connection"};
        if (!status) unseat(id, status.error().message, delivery.kind != Delivery::Kind::closed && !guest.has_left());
    }

    /// Its own; else the first that is free; else the one that has been empty for longest.
    Seat* seat_for(const Key& ticket) {
        const auto claim = [&](const Seat& seat) {
            return std::tuple(!seat.taken || !same_ticket(seat.ticket, ticket), seat.taken, seat.guest != nullptr,
                              seat.left_at);
        };
        Seat& best = *std::ranges::min_element(seats_, {}, claim);
        return best.guest && !same_ticket(best.ticket, ticket) ? nullptr : &best;
    }

    void admit(Lobby::Applicant& applicant) {
        const Application& application = applicant.application;
        Seat* const seat = seat_for(application.ticket);
        if (!seat) return lobby_.refuse(applicant, concat({"the server is full (", seats_.size(), " seats)"}), now_);
        const auto id = static_cast<int>(seat - seats_.data());
        const bool returns = seat->taken && same_ticket(seat->ticket, application.ticket);
        if (seat->guest) unseat(id, "it has joined again on another connection", true);
        if (seat->taken && !returns) forget(id);

        seat->taken = true;
        seat->ticket = application.ticket;
        seat->name = application.name.empty() ? concat({"Player ", id + 1}) : application.name;
        seat->address = link_.socket().address_of(applicant.connection).text();
        seat->guest = std::make_unique<Guest>(Guest::House{contract_, options_, ledger_, link_, dt(), interval_},
                                              applicant.connection, std::move(applicant.line));
        seated_[applicant.connection] = id;
        seat->guest->send_letter(write_welcome({id, seat->name, ledger_.tick(), dt(), interval_, options_.timeout}));
        announce(returns ? PeerEvent::Kind::returned : PeerEvent::Kind::joined, id);
    }

    /// A client that is told why does not come back by itself.
    void unseat(int id, const std::string& reason, bool tell) {
        Seat& seat = seats_[id];
        const std::unique_ptr<Guest> guest = std::move(seat.guest);
        seated_.erase(guest->connection());
        if (tell && guest->send_letter(write_farewell(concat({"the server has dropped this client: ", reason})))) {
            lobby_.see_off(guest->connection(), now_);
        } else {
            link_.socket().drop(guest->connection());
        }
        seat.left_at = now_;
        seat.is_swamped = false;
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
        lobby_.end_overdue(now_);
        for (int id = 0; id < std::ssize(seats_); ++id) {
            const Seat& seat = seats_[id];
            if (seat.guest && now_ - seat.guest->line().heard_at() > options_.timeout)
                unseat(id, concat({"it was silent for ", options_.timeout, " seconds"}), false);
            if (seat.taken && !seat.guest && now_ - seat.left_at >= options_.keep_seat) forget(id);
        }
    }

    void prepare_tick() override {
        std::vector<Peer>& peers = world_.singleton<Peers>().all;
        std::size_t count = 0;
        for (int id = 0; id < std::ssize(seats_); ++id) {
            Seat& seat = seats_[id];
            if (const std::optional<std::string> reason = seat.dismissal) {
                if (seat.guest) unseat(id, *reason, true);
                forget(id);
            }
            if (seat.is_swamped) unseat(id, "it could not keep up with the server's messages", false);
            if (!seat.guest) continue;
            if (!seat.guest->inputs().advance(ledger_.tick())) ++stats().late_inputs;
            Peer& peer = count < peers.size() ? peers[count] : peers.emplace_back();
            ++count;
            peer.id = id;
            peer.name = seat.name;
            peer.avatar = world_.alive(seat.avatar) ? seat.avatar : Entity();
            peer.round_trip_ms = 1000 * seat.guest->line().round_trip();
            contract_.give_input(peer, seat.guest->inputs().current().row,
                                 [&](NetId named) { return ledger_.entity_of(named); });
        }
        peers.resize(count);
    }

    /// Its ticks are its own count, which goes on even if the world is loaded or rewound.
    void update_ledger(Tick tick) {
        ledger_.update(world_, tick);
        past_.remember(world_, ledger_);
        stats().replicated = ledger_.entity_count();
    }

    void finish_tick() override {
        const Activity activity(world_.jobs().timeline(), "net.snapshots");
        update_ledger(ledger_.tick() + 1);
        outbox_.release(ledger_, [&](const Outbox::Parcel& parcel) { post(parcel); });
        // Clients take turns, so that every tick has the same work.
        due_.clear();
        for (int id = 0; id < std::ssize(seats_); ++id) {
            if (seats_[id].guest && (ledger_.tick() + id) % interval_ == 0) due_.push_back(&seats_[id]);
        }
        world_.jobs().parallel_for(due_.size(), 1, [&](std::size_t begin, std::size_t end) {
            for (const Seat* seat : std::span(due_).subspan(begin, end - begin))
                seat->guest->write_snapshot(world_, seat->avatar, seat->viewpoint, now_);
        });
        for (const Seat* seat : due_) {
            stats().snapshots += seat->guest->post() ? 1 : 0;
            seat->guest->feed().report(stats().shares);
        }
    }

    void before_sending() override {
        NetStats& totals = stats();
        totals.round_trip_ms = totals.loss = 0;
        for (const auto& [connection, id] : seated_) {
            Guest& guest = *seats_[id].guest;
            guest.keep_alive(now_);
            guest.post();
            totals.round_trip_ms += 1000 * guest.line().round_trip() / static_cast<double>(seated_.size());
            totals.loss += guest.line().loss() / static_cast<double>(seated_.size());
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
    Ledger ledger_{contract_};
    Past past_;
    Outbox outbox_;
    Lobby lobby_{world_, contract_, options_.secret, link_};
    std::vector<Seat> seats_;
    std::map<ConnectionId, int> seated_;
    std::vector<const Seat*> due_;
};

}  // namespace detail::net

const std::string& Server::address() const { return side_->address(); }

void Server::set_avatar(int id, Entity entity) { side_->set_avatar(id, entity); }

void Server::set_viewpoint(int id, vec3 point) {
    if (auto* const seat = side_->seat(id)) seat->viewpoint = point;
}

std::optional<PastPose> Server::seen_by(int id, Entity entity) const { return side_->seen_by(id, entity); }

void Server::kick(int id, std::string_view reason) {
    if (auto* const seat = side_->seat(id)) seat->dismissal = reason;
}

Status Server::send_value(std::optional<int> id, const TypeInfo& type, const void* value) {
    return side_->send(id, type, value);
}

Status serve(App& app, const Protocol& protocol, const ServerOptions& options) {
    using namespace detail::net;
    if (Status valid = check_options(options); !valid) return valid;
    if (const float dt = app.world().singleton<const Time>().dt; dt > 1 || dt < 0.9999F / max_tick_rate)
        return Error{detail::concat({"a server needs from 1 to ", max_tick_rate, " ticks a second, not ", 1 / dt})};
    const Result<Address> address = Address::resolve(options.address);
    if (!address) return address.error();
    Result<Socket> socket = Socket::listen(*address, options.max_clients);
    if (!socket) return socket.error();
    app.observe<ServerSide>(protocol, options, std::move(*socket));
    return {};
}

}  // namespace shoal
