#include <shoal/core/warning.hpp>

#include "net/client/client_driver.hpp"
#include "net/rollback/desync_report.hpp"
#include "net/rollback/pacer.hpp"
#include "net/rollback/setup.hpp"
#include "net/rollback/timeline.hpp"

namespace shoal {
namespace detail::net {
namespace {

/// A client that is behind runs at most this many seconds of ticks in one frame, beyond those that are due.
constexpr double catch_up_seconds = 0.25;
/// A client that is joining starts to play once it is within this many seconds of the server.
constexpr double caught_up_seconds = 0.25;
/// A client gives up when the frames of this many seconds are waiting for it.
constexpr double max_backlog_seconds = 150;
/// With no new frame for this long, the link or the server is down.
constexpr double outage_seconds = 0.3;
/// Only this many desyncs leave files, so that no server can fill the disk.
constexpr std::uint64_t max_desync_files = 3;

}  // namespace

/// A client of a rollback session. It has two clocks. The *input clock* runs just ahead of the server, whatever
/// happens, so that the player's inputs arrive in time. The simulation follows it at the distance of the input delay,
/// but never further than the window beyond the confirmed frames.
class RollbackClient final : public ClientDriver {
public:
    RollbackClient(App& app, const Protocol& protocol, const ClientOptions& options, Connector::Route route)
        : ClientDriver(app, protocol, options, std::move(route), rollback_manifest(app)) {
        app.run_hooks().make_read_only();
        status_.names.resize(seats());
        world_.set_singleton(LocalPlayers{.count = 0});
    }

private:
    /// What a client has from the last Offer.
    struct Feed {
        std::uint8_t transfer;
        StreamReceiver stream;
        /// Empty once the save is loaded.
        std::optional<Download> download;
        /// The confirmed frames that the timeline has yet to take.
        std::deque<InputFrame> frames = {};
    };

    int seats() const { return world_.singleton<const PlayerInputSource>().max_players; }
    bool is_spectator() const { return session_->welcome.id >= seats(); }
    int ticks_in(double seconds) const { return static_cast<int>(std::ceil(seconds / dt())); }
    /// Whether the world is the server's, and no other is on its way.
    bool has_world() const { return feed_ && !feed_->download && !timeline_.has_desynced(); }

    void begin_session() override {
        feed_.reset();
        pacer_.reset();
        desync_.reset();
        server_waits_ = false;
        timeline_.abandon();
        timeline_.forget_own_inputs();
        world_.set_singleton(LocalPlayers{is_spectator() ? 0 : session_->welcome.id, is_spectator() ? 0 : 1});
    }

    Status read_payload(PayloadType type, BitReader& in) override {
        if (type == PayloadType::offer) {
            if (std::optional<Offer> offer = read_offer(in, inputs_.blank_frame(), protocol_))
                return accept(*std::move(offer));
        } else if (type == PayloadType::chunk) {
            if (feed_ && feed_->download && feed_->download->add_chunk(read_chunk(in))) return {};
        } else if (type == PayloadType::roster) {
            if (std::optional<std::vector<std::string>> names = read_roster(in, seats())) {
                status_.names = *std::move(names);
                return {};
            }
        } else if (const std::optional<Tick> tick = type == PayloadType::desync ? read_desync(in) : std::nullopt) {
            note_desync(
                concat({"desync after tick ", *tick, ": the players' hashes differ, and a relay cannot mend that"}));
            return {};
        }
        return Error{"a malformed packet"};
    }

    Status accept(Offer offer) {
        const auto choose = [](int own, int servers) { return own != RollbackOptions::automatic ? own : servers; };
        if (!pacer_) {
            pacer_ = is_spectator() ? Pacer(RollbackOptions::automatic, 0, dt())
                                    : Pacer(choose(options_.input_delay, offer.input_delay),
                                            choose(options_.window, offer.window), dt());
        }
        StreamReceiver stream(protocol_, offer.offset, offer.previous);
        const std::uint8_t transfer = offer.transfer;
        Result<Download> download = Download::begin(std::move(offer), options_);
        if (!download) return download.error();
        feed_ = std::make_unique<Feed>(Feed{transfer, std::move(stream), *std::move(download)});
        has_news_ = true;
        return {};
    }

    Status read_datagram(SecureChannel::Datagram& sealed) override {
        const std::optional<ServerDatagram> datagram =
            read_server_datagram(sealed.in, std::max(session_->clock.newest_snapshot(), session_->welcome.tick),
                                 feed_ ? feed_->stream.end() : 0);
        if (!datagram) return Error{"a malformed packet"};
        if (sealed.is_newest) server_waits_ = !datagram->is_running;
        if (datagram->is_running) session_->clock.on_snapshot(datagram->header, now_);
        if (!feed_ || datagram->segment.empty()) return {};
        const StreamOffset before = feed_->stream.end();
        if (!feed_->stream.add(datagram->offset, datagram->segment, feed_->frames)) return Error{"a malformed frame"};
        if (std::ssize(feed_->frames) > ticks_in(max_backlog_seconds))
            return Error{"ticks faster than this machine can run them"};
        if (feed_->stream.end() > before) last_frame_at_ = now_;
        has_news_ = has_news_ || !is_playing();
        return {};
    }

    void after_receiving() override {
        ClientDriver::after_receiving();
        if (is_connected() && !is_playing()) follow_joining();
        if (const std::optional<Tick> next = is_playing() ? steer_clock(input_tick_) : std::nullopt) {
            input_tick_ = *next;
            timeline_.forget_own_inputs();
        }
        app_.set_time_scale(is_playing() ? session_->clock.time_scale() : 0);
    }

    void follow_joining() {
        const Tick server_tick = session_->clock.newest_snapshot();
        status_.is_in_lobby = has_world() && server_waits_ && server_tick == never;
        if (has_world() && server_tick != never && timeline_.tick() + ticks_in(caught_up_seconds) >= server_tick)
            return set_state(State::playing);
        if (state() == State::reconnecting && !status_.is_in_lobby) return;
        set_state(State::connecting, feed_ && feed_->download
                                         ? concat({"receiving the world: ", feed_->download->percent(), "%"})
                                     : status_.is_in_lobby ? "waiting for more players"
                                     : has_world()         ? "catching up"
                                                           : "");
    }

    bool run_ticks(int due) override {
        if (is_connected() && feed_ && feed_->download && feed_->download->is_complete()) load(*feed_->download);
        if (!is_connected()) timeline_.abandon();
        // What is pressed while the player waits must not reach their first tick.
        if (!is_playing()) world_.singleton<Input>().end_tick();
        for (int i = 0; i < due && is_playing(); ++i) read_own_input();
        auto& frame = world_.singleton<Frame>();
        frame.ticks = 0;
        // Each tick uses up the presses since the last, so a player's ticks must wait for a frame that has read those.
        if (is_connected() && has_world() && pacer_ && (due > 0 || !is_playing())) frame.ticks = simulate(*pacer_, due);
        if (due > 0) is_stalled_ = frame.ticks == 0;
        if (is_stalled_) frame.overshoot = 1;
        return true;
    }

    void read_own_input() {
        if (!is_spectator())
            timeline_.set_own_input(session_->welcome.id, input_tick_, inputs_.sample(session_->welcome.id));
        session_->clock.begin_tick(input_tick_++);
        ++unsent_inputs_;
        // An outage or a paused server says nothing of the delay that the link needs.
        if (has_world() && pacer_ && now_ - last_frame_at_ < outage_seconds)
            pacer_->observe(input_tick_ - frames_end());
    }

    /// The first tick whose frame has not arrived.
    Tick frames_end() const { return timeline_.confirmed() + std::ssize(feed_->frames); }

    /// Returns the number of new ticks.
    int simulate(const Pacer& pacer, int due) {
        const Tick wanted = input_tick_ - pacer.input_delay();
        // A lobby shows one predicted tick, since entities have no true matrices before one.
        const Tick preview = status_.is_in_lobby ? 1 : 0;
        const Tick target = is_playing() ? std::min(wanted, frames_end() + pacer.window()) : frames_end() + preview;
        const Tick before = timeline_.tick();
        if (const Status advanced = timeline_.advance(feed_->frames, target, due + ticks_in(catch_up_seconds));
            !advanced)
            close("cannot predict: " + advanced.error().message);
        timeline_.publish_events(is_playing());

        const auto ticks = static_cast<int>(std::max<Tick>(timeline_.tick() - before, 0));
        if (is_playing() && target < wanted) status_.stalled_ticks += std::max(due - ticks, 0);
        status_.confirmed_tick = timeline_.confirmed();
        status_.input_delay = pacer.input_delay();
        status_.window = pacer.window();
        stats().ticks_ahead = static_cast<double>(timeline_.tick() - timeline_.confirmed());
        if (!timeline_.has_desynced() || !is_connected()) return ticks;
        desync_ = std::make_unique<DesyncReport>(world_);
        send_reliable(write_desync(timeline_.confirmed()));
        return ticks;
    }

    void load(const Download& download) {
        if (const Status loaded = download.load_into(world_); !loaded) return close(loaded.error().message);
        app_.note_edit();
        if (dt() != session_->welcome.dt) return close_for_fault({"a world with another tick rate"});
        if (const std::unique_ptr<DesyncReport> desync = std::move(desync_)) {
            std::string text = desync->describe(download, world_);
            if (!download.replay().empty() && !options_.desync_folder.empty() && status_.desyncs < max_desync_files) {
                const std::string prefix = concat({"desync-player", session_->welcome.id + 1});
                text += "; " + desync->write_files(download, options_.desync_folder, prefix);
            }
            note_desync(std::move(text));
        }
        timeline_.restart(download.offer().tick, download.offer().previous);
        report_ = {download.offer().tick};
        is_relayed_ = download.offer().relay;
        feed_->download.reset();
        has_news_ = true;
        ++stats().snapshots;
    }

    void note_desync(std::string text) {
        ++status_.desyncs;
        warn(status_.last_desync = std::move(text));
    }

    void on_confirm(Tick tick, std::uint32_t hash, const InputFrame& frame) {
        status_.verified_ticks += frame.hash == hash ? 1 : 0;
        report_.hashes[static_cast<std::size_t>(tick - report_.first)] = hash;
        if (tick + 1 - report_.first < std::ssize(report_.hashes)) return;
        if (is_relayed_ && is_connected() && !is_spectator()) send_reliable(write_hash_report(report_));
        report_.first = tick + 1;
    }

    void prepare_tick() override {
        SHOAL_REQUIRE(timeline_.is_ticking(), "a rollback client decides itself when to tick: run it with App::frame");
    }

    bool supply_input() override { return true; }
    void finish_tick() override {}

    void before_sending() override {
        if (!is_connected()) return;
        SecureChannel& channel = session_->channel;
        const int interval = session_->welcome.interval;
        const double quiet = now_ - channel.last_sent_at();
        if (unsent_inputs_ < interval && quiet < (has_news_ ? interval * double{dt()} : keep_alive_seconds)) return;

        // An input that has missed its tick is of no use, so each is repeated only a few times.
        const Tick repeats =
            std::min<Tick>(unsent_inputs_ + (redundancy_for(channel.loss()) - 1) * interval, InputBatch::max_inputs);
        InputBatch batch{session_->clock.epoch(), static_cast<NetId>(session_->welcome.id + 1)};
        const Tick oldest = std::max({input_tick_ - repeats, session_->clock.acked_input() + 1, Tick{0}});
        for (Tick tick = input_tick_ - 1; is_playing() && tick >= oldest; --tick) {
            const Row* const row = is_spectator() ? &protocol_.default_input() : timeline_.own_input(tick);
            if (!row || (is_spectator() && input_tick_ - tick > unsent_inputs_)) break;
            batch.inputs.push_back({tick, *row});
        }
        unsent_inputs_ = 0;
        has_news_ = false;

        channel.begin_datagram(packet_, now_);
        write_progress(
            packet_, feed_ ? ClientProgress{feed_->transfer, !feed_->download, feed_->stream.end()} : ClientProgress());
        write_inputs(packet_, batch, protocol_);
        link_.send(session_->connection, Delivery::unreliable, channel.seal_datagram(packet_, now_));
    }

    const RollbackOptions options_ = world_.singleton<const RollbackOptions>();
    RollbackStatus& status_ = world_.set_singleton(RollbackStatus());
    InputAdapter inputs_{app_, protocol_};
    RollbackTimeline timeline_{app_, inputs_, [this](Tick tick, std::uint32_t hash, const InputFrame& frame) {
                                   on_confirm(tick, hash, frame);
                               }};
    std::unique_ptr<Feed> feed_;
    std::optional<Pacer> pacer_;
    /// Set from a desync until the server's world has come.
    std::unique_ptr<DesyncReport> desync_;
    /// The latest hashes, which only a relay is sent.
    HashReport report_;
    bool is_relayed_ = false;
    bool server_waits_ = false;
    /// The input clock: the tick for which the player's input is read next.
    Tick input_tick_ = 0;
    int unsent_inputs_ = 0;
    /// When the stream last grew.
    double last_frame_at_ = 0;
    /// Whether the server should hear of this client's progress sooner than from a keep-alive.
    bool has_news_ = false;
    /// Whether the last tick that was due did not run, so that the picture must not glide again.
    bool is_stalled_ = false;
    BitWriter packet_;
};

}  // namespace detail::net

Status join_rollback(App& app, const ClientOptions& options) {
    using namespace detail::net;
    const Result<Protocol> protocol = rollback_protocol(app);
    if (!protocol) return protocol.error();
    Result<Connector::Route> route = Connector::open(options);
    if (!route) return route.error();
    app.observe<RollbackClient>(*protocol, options, *std::move(route));
    return {};
}

}  // namespace shoal
