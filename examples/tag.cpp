// Tag, over the network: whoever is It runs after the others. This runs a server and two clients in one process, so
// that it can check itself. Real ones would each have their own, and end with `app.run()`.

#include <shoal/net.hpp>
#include <shoal/transform.hpp>

#include <algorithm>
#include <cstdio>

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

// On both sides: the server moves everyone, and a client its own runner, ahead of the server's word.
void run_about(const Peers& peers, Lookup<Position> places, const Time& time) {
    for (const Peer& peer : peers.all) {
        if (Position* place = places.try_get(peer.avatar)) place->value += peer.input<Stick>().way * 5.0F * time.dt;
    }
}

// On the server.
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

Status start_server(App& app) {
    app.add_system("seat", seat_players);
    app.add_system("run", run_about);
    app.add_system("judge", judge);
    return serve(app, tag_protocol(), {.address = "127.0.0.1:0"});
}

Status start_client(App& app, const ClientOptions& options, Stick (*read_stick)(World&)) {
    app.add_system("run", run_about);
    if (Status dialling = join(app, tag_protocol(), options); !dialling) return dialling;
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

int main() {
    App server({.threads = 1});
    App ada({.threads = 1});
    App bo({.threads = 1});
    if (!start_server(server)) return 1;
    const std::string& address = server.world().singleton<Server>().address();
    if (!start_client(ada, {.address = address, .name = "Ada"}, chase)) return 1;
    if (!start_client(bo, {.address = address, .name = "Bo"}, [](World&) { return Stick(); })) return 1;
    bo.world().set_singleton(LinkConditions{.round_trip_ms = 150, .jitter_ms = 30, .loss = 0.1F});

    std::string tagger;
    bo.add_system("listen", [&](EventReader<Received<Tagged>>& news) {
        for (const Received<Tagged>& tagged : news.read()) tagger = tagged.message.by;
    });
    for (int frame = 0; frame < 600; ++frame) {
        for (App* app : {&server, &ada, &bo}) app->frame(1.0 / 60);
    }

    std::printf("Bo was tagged by %s\n", tagger.c_str());
    return tagger == "Ada" && bo.world().has<It>(bo.world().singleton<Peers>().all.at(0).avatar) ? 0 : 1;
}
