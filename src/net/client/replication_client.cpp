#include <shoal/jobs/timeline.hpp>
#include <shoal/transform/plugin.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "net/client/client_driver.hpp"
#include "net/client/message_inbox.hpp"
#include "net/client/predictor.hpp"
#include "net/security/rate_limit.hpp"

namespace shoal {
namespace detail::net {

/// A client of replication: it takes in snapshots, predicts some entities, and shows the others.
class ReplicationClient final : public ClientDriver {
public:
    ReplicationClient(App& app, const Protocol& protocol, const ClientOptions& options, Connector::Route route)
        : ClientDriver(app, protocol, options, std::move(route)) {
        app.add_plugin(TransformPlugin{});
        app.schedule().add_group(groups::replicas).standalone();
    }

    void set_source(const TypeInfo& type, Function<void(World&, void*)>&& source) override {
        SHOAL_REQUIRE(protocol_.input_type() && *protocol_.input_type() == type, "the source returns a ", type.name,
                      ", which is not what Protocol::input has named");
        source_ = std::move(source);
    }

    Status send_message(const TypeInfo& type, const void* value) override {
        BitWriter payload = begin_payload(PayloadType::message);
        const auto id_of = [&](Entity entity) { return replicas_.id_of(entity); };
        if (Status written = protocol_.write_message(payload, Sender::client, type, value, id_of); !written)
            return written;
        if (peers_.resimulating) return {};  // The first run of this tick has sent the message.
        const auto refused = [&](const char* why) { return Error{concat({"cannot send ", type.schema().name, why})}; };
        if (!is_connected()) return refused(": there is no connection");
        if (link_.endpoint().backlog(session_->connection) + payload.bytes().size() > max_client_backlog ||
            !message_limit_.take(message_cost(payload.bytes().size()), now_))
            return refused(" yet: a client may send 64 messages or 64 KiB a second");
        send_reliable(payload);
        return {};
    }

private:
    void begin_session() override {
        replicas_.reset();
        message_limit_ = message_rate_limit(0);
        has_new_input_ = false;
        world_.singleton<Time>().dt = session_->welcome.dt;
        protocol_.set_peer_input(world_.singleton<Peers>().all.at(0), protocol_.default_input(),
                                 [](NetId) { return Entity(); });
    }

    Status read_payload(PayloadType type, BitReader& in) override {
        if (type != PayloadType::message) return Error{"a malformed packet"};
        inbox_.add(in.bytes(), now_);
        return {};
    }

    Status read_datagram(SecureChannel::Datagram& datagram) override {
        ClockSync& clock = session_->clock;
        const SnapshotHeader header =
            read_snapshot_header(datagram.in, std::max(clock.newest_snapshot(), session_->welcome.tick));
        if (!datagram.in.ok()) return Error{"a malformed snapshot"};
        stats().snapshots += header.tick > clock.newest_snapshot() ? 1 : 0;
        clock.on_snapshot(header, now_);
        // A paused client shows nothing new, and must still let go of old samples.
        const auto shown = std::max(static_cast<Tick>(clock.render_time().tick) - 1, header.tick - history_ticks / 2);
        return replicas_.read_records(datagram.in, header.tick, shown);
    }

    void after_receiving() override {
        ClientDriver::after_receiving();
        if (const Status read = inbox_.deliver(protocol_, replicas_, world_, now_); !read)
            close_for_fault(read.error());
        if (session_ && session_->clock.newest_snapshot() != never) sync_clock();
        app_.set_time_scale(is_playing() ? session_->clock.time_scale() : 0);
    }

    Tick tick() const { return static_cast<Tick>(world_.singleton<const Time>().tick); }

    void sync_clock() {
        set_state(State::playing);
        if (const std::optional<Tick> next = steer_clock(tick())) {
            world_.singleton<Time>().tick = *next;
            predictor_.clear_history();
        }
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
        has_new_input_ = true;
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
        if (!is_connected()) return;
        SecureChannel& channel = session_->channel;
        if (!std::exchange(has_new_input_, false) && now_ - channel.last_sent_at() < keep_alive_seconds) return;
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

    /// The world's singleton, held by reference because `send_message` is called by systems that have not declared
    /// Peers.
    const Peers& peers_ = world_.singleton<const Peers>();
    MessageInbox inbox_;
    TokenBucket message_limit_ = message_rate_limit(0);
    bool has_new_input_ = false;
    int ticks_unshown_ = 0;
    ReplicaTable replicas_{protocol_};
    Predictor predictor_{app_, protocol_, replicas_};
    Function<void(World&, void*)> source_;
    InputBatch batch_;
    BitWriter packet_;
};

}  // namespace detail::net

Status join(App& app, const Protocol& protocol, const ClientOptions& options) {
    Result<detail::net::Connector::Route> route = detail::net::Connector::open(options);
    if (!route) return route.error();
    app.observe<detail::net::ReplicationClient>(protocol, options, *std::move(route));
    return {};
}

}  // namespace shoal
