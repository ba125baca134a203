// A player pushes a ball and fires a shot, over a link with a round trip of 150 ms. The client predicts all three.

#include <shoal/net.hpp>
#include <shoal/physics.hpp>
#include <shoal/transform.hpp>

#include <cstdio>

using namespace shoal;

struct Pad {
    bool forward = false;
    bool fire = false;
};
struct Shot {
    int ticks_left = 120;
};
SHOAL_REFLECT(Pad, forward, fire);
SHOAL_REFLECT(Shot, ticks_left);

Protocol pitch_protocol() {
    Protocol protocol("pitch 1");
    protocol.entities<Body>().with<Collider>().with<Position>().with<Rotation>().with<Velocity>();
    protocol.entities<Shot>().with<Position>({{.step = 0.01F}});
    protocol.input<Pad>();
    return protocol;
}

void push(const Peers& peers, Lookup<Body> bodies) {
    for (const Peer& peer : peers.all) {
        Body* body = bodies.try_get(peer.avatar);
        if (body && peer.input<Pad>().forward) body->add_force({10, 0, 0});
    }
}

void fire(const Peers& peers, Lookup<const Position> places, Commands& commands) {
    for (const Peer& peer : peers.all) {
        const Position* place = places.try_get(peer.avatar);
        if (place && peer.input<Pad>().fire) commands.spawn(Shot{}, *place, PredictedSpawn{peer.id});
    }
}

void fly(Query<Shot, Position, Without<Interpolated>> shots, Commands& commands, const Time& time) {
    shots.each([&](Entity entity, Shot& shot, Position& place) {
        place.value.z += 20 * time.dt;
        if (--shot.ticks_left == 0) commands.destroy(entity);
    });
}

// On both sides. The ground is not replicated, since each side makes its own.
void add_rules(App& app) {
    app.add_system("push", push);
    app.add_system("fire", fire);
    app.add_system("fly", fly);
    app.add_plugin(PhysicsPlugin{});
    app.world().spawn(Collider{.shape = Shape::plane});
}

// On the server: each player gets a box to drive, and predicts the ball.
void add_seating(App& app, Entity ball) {
    app.add_system("seat", [ball](World& world, EventReader<PeerEvent>& events) {
        auto& server = world.singleton<Server>();
        for (const PeerEvent& event : events.read()) {
            if (event.kind != PeerEvent::Kind::joined) continue;
            const Entity box = world.spawn(Body{.turns = false}, Collider{.shape = Shape::box}, Position{{0, 0.5F, 0}});
            server.set_avatar(event.id, box);
            server.predict(event.id, ball).require();
        }
    });
}

Entity find_shot(const World& world) {
    Entity found;
    world.query<With<Shot>>().each([&](Entity shot) { found = shot; });
    return found;
}

int main() {
    App server({.threads = 1});
    App client({.threads = 1});
    add_rules(server);
    add_rules(client);
    const Entity ball = server.world().spawn(Body{}, Collider{}, Position{{2, 0.5F, 0}});
    add_seating(server, ball);

    const std::shared_ptr<Transport> memory = memory_transport();
    if (!serve(server, pitch_protocol(), {.address = "pitch", .transport = memory})) return 1;
    if (!join(client, pitch_protocol(), {.address = "pitch", .transport = memory})) return 1;
    client.world().set_singleton(LinkConditions{.round_trip_ms = 150});
    Pad pad;
    client.world().singleton<Client>().set_input([&](World& /*world*/) {
        const Pad now = pad;
        pad.fire = false;
        return now;
    });
    const auto play = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            for (App* app : {&server, &client}) app->frame(1.0 / 60);
        }
    };

    play(180);
    pad = {.forward = true, .fire = true};
    play(2);
    const Entity shot = find_shot(client.world());
    const bool is_early = shot && !find_shot(server.world());
    play(90);
    const bool has_merged = find_shot(server.world()) && find_shot(client.world()) == shot;

    const NetStats& stats = client.world().singleton<NetStats>();
    std::printf("The client predicts %d entities, and has made %d corrections\n", static_cast<int>(stats.predicted),
                static_cast<int>(stats.corrections));
    return is_early && has_merged && stats.predicted == 3 && server.world().get<Position>(ball).value.x > 3 ? 0 : 1;
}
