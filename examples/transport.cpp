// A server and two clients play tag in one process, over the in-memory transport. The server's packets also pass
// through a transport of the game's own, which wraps another and counts the bytes that are sent.

#include <shoal/net.hpp>
#include <shoal/transform.hpp>

#include <algorithm>
#include <cstdio>
#include <memory>

using namespace shoal;

struct Runner {};
struct It {};
struct Stick {
    vec3 way{0};

    Status shoal_validate() const { return glm::length(way) <= 1 ? Status() : Error{"nobody runs that fast"}; }
};
struct Tagged {
    std::string by;
};
SHOAL_REFLECT(Runner);
SHOAL_REFLECT(It);
SHOAL_REFLECT(Stick, way);
SHOAL_REFLECT(Tagged, by);

Protocol tag_protocol() {
    Protocol protocol("tag 1");
    protocol.entities<Runner>({.range = 100, .remembered = true}).with<Position>({{.step = 0.01F}}).with<It>();
    protocol.input<Stick>({{.step = 0.01F}});
    protocol.message<Tagged>(Sender::server);
    return protocol;
}

// On both sides: the server moves everyone, and a client its own runner, ahead of the server.
void run_about(const Peers& peers, Lookup<Position> places, const Time& time) {
    for (const Peer& peer : peers.all) {
        if (Position* place = places.try_get(peer.avatar)) place->value += peer.input<Stick>().way * 5.0F * time.dt;
    }
}

// On the server: gives each new player a runner. The first is It.
void seat_players(World& world, EventReader<PeerEvent>& events) {
    for (const PeerEvent& event : events.read()) {
        if (event.kind == PeerEvent::Kind::forgotten) world.destroy(event.avatar);
        if (event.kind != PeerEvent::Kind::joined) continue;
        const Entity runner = world.spawn(Runner{}, Position{{10 * event.id, 0, 0}});
        if (world.query<It>().empty()) world.add(runner, It{});
        world.singleton<Server>().set_avatar(event.id, runner);
    }
}

// On the server. A touch counts if the chaser saw it, though the other has run on since.
void judge(const Peers& peers, Server& server, Query<const Position, With<It>> chasers, Commands& commands) {
    chasers.each([&](Entity chaser, const Position& place) {
        const auto peer = std::ranges::find(peers.all, chaser, &Peer::avatar);
        if (peer == peers.all.end() || peer->input<Stick>().way == vec3(0)) return;
        for (const Peer& other : peers.all) {
            const std::optional<PastPose> seen = server.seen_by(peer->id, other.avatar);
            if (other.avatar == chaser || !seen || glm::distance(seen->position, place.value) > 1) continue;
            commands.remove<It>(chaser);
            commands.add(other.avatar, It{});
            static_cast<void>(server.send(other.id, Tagged{peer->name}));
            return;
        }
    });
}

Status start_server(App& app, const ServerOptions& options) {
    app.add_system("seat", seat_players);
    app.add_system("run", run_about);
    app.add_system("judge", judge);
    return serve(app, tag_protocol(), options);
}

Status start_client(App& app, const ClientOptions& options, Stick (*read_stick)(World&)) {
    app.add_system("run", run_about);
    if (Status joining = join(app, tag_protocol(), options); !joining) return joining;
    app.world().singleton<Client>().set_input(read_stick);
    return {};
}

// A game would read the keys. One player here runs at the other while she is It, and the other stands still.
Stick chase(World& world) {
    const Entity own = world.singleton<Peers>().all[0].avatar;
    Stick stick;
    world.query<const Position, With<Runner>, Without<It>>().each([&](const Position& prey) {
        if (world.has<It>(own)) stick.way = glm::normalize(prey.value - world.get<Position>(own).value);
    });
    return stick;
}

Stick stand_still(World& /*world*/) { return {}; }

// A transport of your own has two classes. The endpoint is the socket of one server or client.
class CountingEndpoint final : public Transport::Endpoint {
public:
    using Id = Transport::ConnectionId;

    CountingEndpoint(std::unique_ptr<Endpoint> inner, std::size_t& bytes) : inner_(std::move(inner)), bytes_(bytes) {}

    void send(Id connection, Transport::Delivery delivery, std::string_view packet) override {
        bytes_ += packet.size();
        inner_->send(connection, delivery, packet);
    }

    Id connect(std::string_view address) override { return inner_->connect(address); }
    void close(Id connection) override { inner_->close(connection); }
    void flush() override { inner_->flush(); }
    void poll(double now, FunctionRef<void(Transport::Event&)> handle) override { inner_->poll(now, handle); }
    std::size_t backlog(Id connection) const override { return inner_->backlog(connection); }
    Transport::Traffic traffic() const override { return inner_->traffic(); }
    std::string local_address() const override { return inner_->local_address(); }
    std::string remote_address(Id connection) const override { return inner_->remote_address(connection); }

private:
    std::unique_ptr<Endpoint> inner_;
    std::size_t& bytes_;
};

// The transport makes endpoints, and outlives them.
class CountingTransport final : public Transport {
public:
    explicit CountingTransport(std::shared_ptr<Transport> inner) : inner_(std::move(inner)) {}

    Result<std::unique_ptr<Endpoint>> listen(std::string_view address, std::size_t max_clients) override {
        return wrap(inner_->listen(address, max_clients));
    }
    Result<std::unique_ptr<Endpoint>> open() override { return wrap(inner_->open()); }
    Result<std::string> resolve(std::string_view address) override { return inner_->resolve(address); }

    std::size_t bytes_sent() const { return bytes_sent_; }

private:
    Result<std::unique_ptr<Endpoint>> wrap(Result<std::unique_ptr<Endpoint>> inner) {
        if (!inner) return inner.error();
        return {std::make_unique<CountingEndpoint>(std::move(*inner), bytes_sent_)};
    }

    std::shared_ptr<Transport> inner_;
    std::size_t bytes_sent_ = 0;
};

int main() {
    App server({.threads = 1});
    App ada({.threads = 1});
    App bo({.threads = 1});
    const std::shared_ptr<Transport> memory = memory_transport();
    const auto counted = std::make_shared<CountingTransport>(memory);
    if (!start_server(server, {.address = "park", .transport = counted})) return 1;
    if (!start_client(ada, {.address = "park", .name = "Ada", .transport = memory}, chase)) return 1;
    if (!start_client(bo, {.address = "park", .name = "Bo", .transport = memory}, stand_still)) return 1;
    bo.world().set_singleton(LinkConditions{.round_trip_ms = 150, .jitter_ms = 30, .loss = 0.1F});

    std::string tagger;
    bo.add_system("listen", [&](EventReader<Received<Tagged>>& news) {
        for (const Received<Tagged>& tagged : news.read()) tagger = tagged.message.by;
    });
    for (int frame = 0; frame < 600; ++frame) {
        for (App* app : {&server, &ada, &bo}) app->frame(1.0 / 60);
    }

    std::printf("Bo was tagged by %s, and the server sent %zu bytes\n", tagger.c_str(), counted->bytes_sent());
    const bool bo_is_it = bo.world().has<It>(bo.world().singleton<Peers>().all.at(0).avatar);
    const bool counts_agree = counted->bytes_sent() == server.world().singleton<NetStats>().bytes_sent;
    return tagger == "Ada" && bo_is_it && counts_agree ? 0 : 1;
}
