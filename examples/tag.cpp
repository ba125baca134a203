// Tag, over the network: whoever is It runs after the others. Start `tag serve`, and then `tag join 127.0.0.1:7777` for
// each player. W A S D run.

#include <shoal/core/warning.hpp>
#include <shoal/net.hpp>
#include <shoal/runner.hpp>

#include <algorithm>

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

void set_up_server(App& app, const ServerOptions& /*options*/) {
    app.add_system("seat", seat_players);
    app.add_system("run", run_about);
    app.add_system("judge", judge);
}

// On a client. A player who is It and holds no key, as one with no window, runs at another.
Stick read_stick(World& world) {
    const Input& input = world.singleton<const Input>();
    vec3 way(input.tick("right").value, 0, -input.tick("ahead").value);
    const Entity own = world.singleton<const Peers>().all.at(0).avatar;
    if (way == vec3(0) && world.has<It>(own)) {
        world.query<const Position, With<Runner>, Without<It>>().each(
            [&](const Position& prey) { way = prey.value - world.get<const Position>(own).value; });
    }
    return {math::normalize_or(way, vec3(0))};
}

// On a client: looks are not sent, so each runner gets one here.
void dress_runners(World& world) {
    for (const Entity runner : world.query<Runner>().entities()) {
        const Look look{.model = "sphere", .color = world.has<It>(runner) ? vec4(1, 0.3F, 0.2F, 1) : vec4(1)};
        if (!world.has<LocalToWorld>(runner)) world.add(runner, LocalToWorld{});
        if (!world.has<Look>(runner) || world.get<const Look>(runner) != look) world.add(runner, look);
    }
}

void hear_of_tags(EventReader<Received<Tagged>>& news) {
    for (const Received<Tagged>& tagged : news.read()) warn("tagged by " + tagged.message.by);
}

void set_up_client(App& app) {
    app.world().singleton<Input>().bind("right", {"d", "-a"}).require();
    app.world().singleton<Input>().bind("ahead", {"w", "-s"}).require();
    app.world().singleton<Client>().set_input(read_stick);
    app.add_system("run", run_about);
    app.add_system("dress", dress_runners).in(groups::replicas);
    app.add_system("hear", hear_of_tags).in(groups::initialization);
}

void view(App& app) { app.world().set_singleton(Camera{.distance = 40, .yaw = 0, .pitch = 1}); }

int main(int argc, char** argv) {
    const OnlineGame online{.protocol = tag_protocol(), .server = set_up_server, .client = set_up_client};
    return run_game(argc, argv, {.name = "tag", .view = view, .extensions = {online}});
}
