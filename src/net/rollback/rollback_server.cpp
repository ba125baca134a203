#include <shoal/net/rollback.hpp>

#include "net/rollback/hash_vote.hpp"
#include "net/rollback/rollback_connection.hpp"
#include "net/rollback/setup.hpp"
#include "net/server/server_driver.hpp"

namespace shoal {
namespace detail::net {
namespace {

/// A client is dropped once it has yet to acknowledge the frames of this many seconds.
constexpr double frame_log_seconds = 30;
constexpr double roster_interval_seconds = 0.5;

}  // namespace

/// The server of a rollback session. It is the clock: at each tick it confirms the inputs that have arrived, and
/// repeats the last of any player whose input has not. So it never rolls back, and never waits for anyone.
class RollbackServer final : public ServerDriver {
public:
    RollbackServer(App& app, const Protocol& protocol, const ServerOptions& options, Listener listener, int seats)
        : ServerDriver(app, protocol, options, std::move(listener), seats), mend_limits_(seats) {
        status_.names.resize(players_);
        world_.set_singleton(LocalPlayers{.count = 0});
    }

private:
    /// A client is mended three times in a row, and then once in 20 seconds, however often it reconnects.
    struct MendLimit {
        Key token = {};
        TokenBucket mends{1.0 / 20, 3};
    };

    RollbackConnection* client_at(int id) const { return static_cast<RollbackConnection*>(seats_[id].client.get()); }

    template <class F>
    void each_client(const F& visit) {
        for (int id = 0; id < std::ssize(seats_); ++id) {
            if (RollbackConnection* const client = client_at(id)) visit(id, *client);
        }
    }

    Tick next_tick() const override { return log_.end_tick(); }
    ServerInfo info() override { return rollback_info(app_); }

    Result<std::span<Seat>> seats_for(const JoinRequest& join_request) override {
        if (std::string fault = rollback_mismatch(app_, protocol_, join_request.manifest); !fault.empty())
            return Error{std::move(fault)};
        if (rules_.relay && is_running_) return Error{"the game has begun, and a relay has no world to join it from"};
        return join_request.role == Role::spectator ? std::span(seats_).subspan(players_)
                                                    : std::span(seats_).first(players_);
    }

    std::unique_ptr<SeatedClient> make_client(int id, ConnectionId connection, SecureChannel channel) override {
        if (!same_token(mend_limits_[id].token, seats_[id].token)) mend_limits_[id] = {seats_[id].token};
        return std::make_unique<RollbackConnection>(client_context(), log_, id, connection, std::move(channel));
    }

    void on_seat_changed(int id) override {
        is_roster_stale_ = true;
        if (id >= players_) return;
        status_.names[id] = seats_[id].client ? seats_[id].name : "";
        frame_.inputs[id].clear();
    }

    void after_edit() override {
        if (is_in_tick_ || (rules_.relay && is_running_)) return;
        saves_.forget_past();
        each_client([](int /*id*/, RollbackConnection& client) { client.invalidate_world(); });
    }

    void after_setting(const Settings::Entry& changed) override {
        const SettingScope scope = scope_of(world_, changed);
        if (scope == SettingScope::in_world) after_edit();
        if (scope != SettingScope::outside_world || is_in_tick_) return;
        saves_.forget_past();
        each_client([&](int id, const RollbackConnection& /*client*/) {
            disconnect(id, "the setting " + changed.name + " has changed, which no save carries. Join again", true);
        });
    }

    /// Holds the ticks back until enough players are there.
    bool run_ticks(int /*due*/) override {
        app_.note_any_restore();
        serve_requests();
        if (is_running_) return false;
        const std::vector<int> ready = loaded_players();
        if (std::ssize(ready) < (rules_.wait_for == 0 && rules_.relay ? players_ : rules_.wait_for)) return true;
        // Those who have waited are there from the first tick, though their inputs will take a round trip.
        for (const int id : ready) frame_.inputs[id] = protocol_.default_input();
        return false;
    }

    std::vector<int> loaded_players() {
        std::vector<int> ids;
        each_client([&](int id, const RollbackConnection& client) {
            if (id < players_ && client.has_loaded()) ids.push_back(id);
        });
        return ids;
    }

    /// Does what needs the world between ticks: it begins the transfers for those who join, or have desynced.
    void serve_requests() {
        if (!rules_.relay) saves_.expire();
        each_client([&](int id, RollbackConnection& client) {
            for (const HashReport& report : client.take_hash_reports()) {
                if (rules_.relay && id < players_) vote_.add(id, report);
            }
            Status status = client.check_progress(now_);
            if (const std::optional<Tick> tick = client.take_desync()) status = mend(id, client, *tick);
            if (status && client.needs_world()) {
                const Result<std::shared_ptr<const Transfer>> save = saves_.recent();
                save ? client.begin_transfer(*save, now_) : void(status = save.error());
            }
            if (!status) disconnect(id, status.error().message, true);
        });
        if (rules_.relay && is_running_) judge_hashes();
    }

    Status mend(int id, RollbackConnection& client, Tick tick) {
        if (rules_.relay) return Error{"it sent a malformed packet"};
        note_desync(id, tick);
        if (!mend_limits_[id].mends.take(1, now_)) return Error{"it keeps falling out of sync"};
        const std::shared_ptr<const Transfer> past = saves_.past(tick, id < players_, now_);
        past ? client.begin_transfer(past, now_) : client.invalidate_world();
        return {};
    }

    void note_desync(int id, Tick tick) {
        ++status_.desyncs;
        status_.last_desync = concat(
            {"desync after tick ", tick - log_.end_tick() + static_cast<Tick>(world_.singleton<const Time>().tick)});
        announce(PeerEvent::Kind::desynced, id, status_.last_desync);
    }

    void judge_hashes() {
        const std::vector<int> voters = loaded_players();
        const std::optional<HashVote::Verdict> verdict = vote_.count(voters, log_.end_tick());
        if (!verdict) return;
        for (const int id : verdict->outvoted) {
            note_desync(id, verdict->tick);
            disconnect(id, concat({"its world differs from most players' after tick ", verdict->tick}), true);
        }
        // With no majority nobody is dropped, or a liar could end the game of an honest player.
        if (!verdict->outvoted.empty() || std::exchange(is_split_, true)) return;
        for (const int id : voters) {
            note_desync(id, verdict->tick);
            client_at(id)->send_reliable(write_desync(verdict->tick));
        }
    }

    void prepare_tick() override {
        if (!in_frame()) serve_requests();
        if (!std::exchange(is_running_, true) && rules_.relay) app_.schedule().set_enabled(groups::simulation, false);
        if (!rules_.relay) saves_.before_tick();
        for (const Peer& peer : list_peers()) {
            InputQueue& queue = client_at(peer.id)->inputs();
            const bool is_in_time = queue.advance(log_.end_tick());
            if (peer.id >= players_ || queue.current().tick == never) continue;
            stats().late_inputs += is_in_time ? 0 : 1;
            frame_.inputs[peer.id] = queue.current().row;
        }
        is_in_tick_ = true;
    }

    bool supply_input() override {
        if (!rules_.relay) inputs_.apply(frame_);
        return true;
    }

    void after_tick(double /*seconds*/) override {
        is_in_tick_ = false;
        if (!rules_.relay) frame_.hash = short_hash(world_);
        log_.append(frame_);
        status_.confirmed_tick = log_.end_tick();
    }

    void finish_tick() override {}

    void before_sending() override {
        send_chunks();
        const bool sends_roster = is_roster_stale_ && now_ - roster_sent_at_ >= roster_interval_seconds;
        if (sends_roster) {
            is_roster_stale_ = false;
            roster_sent_at_ = now_;
            const BitWriter roster = write_roster(status_.names);
            each_client([&](int /*id*/, RollbackConnection& client) { client.send_reliable(roster); });
        }
        // Clients get their frames on different ticks, so that every tick has the same work.
        const Tick before = std::exchange(sent_until_, log_.end_tick());
        each_client([&](int id, RollbackConnection& client) {
            client.send_frames((sent_until_ + id) / interval_ != (before + id) / interval_, is_running_, now_);
        });
        ServerDriver::before_sending();
    }

    /// Shares the transfer rate out among the clients, a chunk at a time.
    void send_chunks() {
        for (std::size_t idle = 0; idle < seats_.size() && transfer_limit_.available(now_) > 0;) {
            next_receiver_ = (next_receiver_ + 1) % static_cast<int>(seats_.size());
            const std::size_t bytes = client_at(next_receiver_) ? client_at(next_receiver_)->send_chunk(now_) : 0;
            transfer_limit_.force_take(static_cast<double>(bytes));
            idle = bytes > 0 ? 0 : idle + 1;
        }
    }

    const RollbackOptions rules_ = world_.singleton<const RollbackOptions>();
    const int players_ = world_.singleton<const PlayerInputSource>().max_players;
    RollbackStatus& status_ = world_.set_singleton(RollbackStatus());
    InputAdapter inputs_{app_, protocol_};
    /// The frame of the tick that runs, or that runs next.
    InputFrame frame_ = inputs_.blank_frame();
    /// The log counts its own ticks, which go on even if the world is loaded or rewound.
    FrameLog log_{protocol_, frame_, static_cast<Tick>(world_.singleton<const Time>().tick),
                  static_cast<Tick>(frame_log_seconds / dt())};
    SaveSource saves_{app_, inputs_, log_};
    HashVote vote_{log_.end_tick()};
    std::vector<MendLimit> mend_limits_;
    TokenBucket transfer_limit_{static_cast<double>(rules_.transfer_rate), rules_.transfer_rate / 10.0};
    int next_receiver_ = 0;
    Tick sent_until_ = log_.end_tick();
    bool is_running_ = false;
    bool is_in_tick_ = false;
    /// Whether a relay has told its players that they disagree, with no majority.
    bool is_split_ = false;
    bool is_roster_stale_ = false;
    double roster_sent_at_ = -roster_interval_seconds;
};

}  // namespace detail::net

Status serve_rollback(App& app, const ServerOptions& options) {
    using namespace detail::net;
    const Result<Protocol> protocol = rollback_protocol(app);
    if (!protocol) return protocol.error();
    const World& world = app.world();
    const int seats =
        world.singleton<detail::PlayerInputSource>().max_players + world.singleton<RollbackOptions>().spectators;
    Result<Listener> listener = ServerDriver::listen(app, options, seats);
    if (!listener) return listener.error();
    app.observe<RollbackServer>(*protocol, options, *std::move(listener), seats);
    return {};
}

}  // namespace shoal
