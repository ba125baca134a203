#include <shoal/jobs/timeline.hpp>
#include <shoal/transform/plugin.hpp>

#include <algorithm>
#include <cmath>

#include "net/server/client_connection.hpp"
#include "net/server/lag_compensation.hpp"
#include "net/server/message_outbox.hpp"
#include "net/server/server_driver.hpp"

namespace shoal {
namespace detail::net {

/// A server of replication: it feeds its clients' inputs to each tick, and sends them snapshots and messages.
class ReplicationServer final : public ServerDriver {
public:
    ReplicationServer(App& app, const Protocol& protocol, const ServerOptions& options, Listener listener)
        : ServerDriver(app, protocol, options, std::move(listener), options.max_clients),
          history_(protocol_, std::lround(options_.max_rewind / dt())) {
        app.add_plugin(TransformPlugin{});
        update_table(static_cast<Tick>(world_.singleton<const Time>().tick));
    }

    void set_avatar(int id, Entity entity) override {
        if (!seat(id) || seats_[id].avatar == entity) return;
        for (Seat& other : seats_) other.avatar = other.avatar == entity ? Entity() : other.avatar;
        seats_[id].avatar = entity;
    }

    Status set_predicted(int id, Entity entity, bool is_predicted) override {
        SHOAL_REQUIRE(!entity.is_placeholder(),
                      "Server::predict and stop_predicting need a real entity, not a placeholder of Commands");
        if (!seat(id)) return {};
        if (is_predicted) return seats_[id].predicted.add(entity);
        seats_[id].predicted.remove(entity);
        return {};
    }

    std::optional<PastPose> seen_by(int id, Entity entity) override {
        const NetId named = table_.id_of(entity);
        if (named == 0) return std::nullopt;
        const CompiledProtocol::Kind& kind = protocol_.kinds()[table_.entry(slot_of(named)).kind];
        SHOAL_REQUIRE(kind.rule.remembered, "Server::seen_by cannot tell where a ",
                      protocol_.empty_shares()[kind.first_share].kind, " was: set `remembered` in its KindRule");
        const Seat* const viewer = seat(id);
        const double delay = viewer && viewer->client ? viewer->client->inputs().current().delay : 0;
        return history_.pose_of(named, kind, delay / TickInput::delay_steps);
    }

    Status send_message(std::optional<int> id, const TypeInfo& type, const void* value) override {
        Result<MessageOutbox::Message> message = MessageOutbox::encode(protocol_, table_, id, type, value);
        if (!message) return message.error();
        const SeatedClient* const client = id && seat(*id) ? seats_[*id].client.get() : nullptr;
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

    static ClientConnection& client_in(const Seat& seat) { return static_cast<ClientConnection&>(*seat.client); }

    Tick next_tick() const override { return table_.tick(); }

    ServerInfo info() override { return {protocol_.manifest().front().description}; }

    Result<std::span<Seat>> seats_for(const JoinRequest& join_request) override {
        if (std::string fault = describe_mismatch(protocol_.manifest(), join_request.manifest); !fault.empty())
            return Error{std::move(fault)};
        if (join_request.role == Role::spectator) return Error{"only a rollback server has seats for spectators"};
        return std::span(seats_);
    }

    std::unique_ptr<SeatedClient> make_client(int /*id*/, ConnectionId connection, SecureChannel channel) override {
        return std::make_unique<ClientConnection>(client_context(), table_, connection, std::move(channel));
    }

    void prepare_tick() override {
        for (Peer& peer : list_peers()) {
            InputQueue& inputs = seats_[peer.id].client->inputs();
            if (!inputs.advance(table_.tick())) ++stats().late_inputs;
            protocol_.set_peer_input(peer, inputs.current().row, [&](NetId named) { return table_.entity_of(named); });
        }
    }

    /// Brings the replication table up to date. The table counts its own ticks, which go on even if the world is loaded
    /// or rewound.
    void update_table(Tick tick) {
        table_.update(world_, tick);
        history_.record(world_, table_);
        stats().replicated = table_.entity_count();
        for (Seat& each : seats_) each.predicted.remove_gone(world_, table_);
        for (const Entity entity : table_.new_entities()) {
            const auto* const mark = world_.try_get<const PredictedSpawn>(entity);
            // A spawn for which its client has no room reaches that client as an ordinary replica.
            if (Seat* const owner = mark ? seat(mark->peer) : nullptr)
                static_cast<void>(owner->predicted.add(entity, {tick, mark->key}));
        }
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
            for (Seat* seat : std::span(due_).subspan(begin, end - begin)) {
                const PredictedState& predicted = seat->predicted.read_state(world_, protocol_, table_, seat->avatar);
                client_in(*seat).write_snapshot(predicted, seat->viewpoint, now_);
            }
        });
        for (const Seat* seat : due_) {
            stats().snapshots += client_in(*seat).send_datagrams() ? 1 : 0;
            client_in(*seat).replicator().report(stats().shares);
        }
    }

    void before_sending() override {
        for (const Seat& seat : seats_) {
            if (!seat.client) continue;
            client_in(seat).keep_alive(now_);
            client_in(seat).send_datagrams();
        }
        ServerDriver::before_sending();
    }

    ReplicationTable table_{protocol_};
    LagCompensationHistory history_;
    MessageOutbox outbox_;
    std::vector<Seat*> due_;
};

}  // namespace detail::net

Status serve(App& app, const Protocol& protocol, const ServerOptions& options) {
    Result<detail::net::Listener> listener = detail::net::ServerDriver::listen(app, options, options.max_clients);
    if (!listener) return listener.error();
    app.observe<detail::net::ReplicationServer>(protocol, options, *std::move(listener));
    return {};
}

}  // namespace shoal
