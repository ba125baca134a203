// Sumo: push the other ball off the ring. W A S D or a stick roll, and Space or A dashes. Play with `sumo --host` and
// `sumo join 127.0.0.1:7777`, or at one machine with `sumo --set players.local=2` and a gamepad.

#include <shoal/net.hpp>
#include <shoal/physics.hpp>
#include <shoal/render.hpp>
#include <shoal/runner.hpp>

using namespace shoal;

struct Stick {
    vec2 way{0};
    bool dash = false;
};
struct Wrestler {
    int player = 0;
    int falls = 0;
    float rest = 0;
};
struct Fall {
    vec3 place{0};
};
SHOAL_REFLECT(Stick, way, dash);
SHOAL_REFLECT(Wrestler, player, falls, rest);
SHOAL_REFLECT(Fall, place);

constexpr vec4 colors[] = {{1, 0.35F, 0.25F, 1}, {0.3F, 0.55F, 1, 1}};
vec3 corner_of(int player) { return {player == 0 ? -3 : 3, 1.5F, 0}; }

Stick read_stick(World& /*world*/, const PlayerControls& controls) {
    return {{controls["right"].value, controls["ahead"].value}, controls["dash"].held()};
}

void wrestle(const PlayerInputs<Stick>& players, Query<Wrestler, Position, Velocity> wrestlers, const Time& time,
             EventWriter<Fall>& falls) {
    wrestlers.each([&](Wrestler& wrestler, Position& position, Velocity& velocity) {
        const PlayerInput<Stick>& player = players[wrestler.player];
        const vec3 way = math::normalize_or(vec3(player.input.way.x, 0, -player.input.way.y), vec3(0));
        const bool dashes = player.pressed(&Stick::dash) && wrestler.rest <= 0;
        wrestler.rest = dashes ? 1.5F : wrestler.rest - time.dt;
        velocity.value += way * (dashes ? 7 : 12 * time.dt);
        if (position.value.y > -3) return;
        falls.send({position.value});
        ++wrestler.falls;
        position.value = corner_of(wrestler.player);
        velocity.value = vec3(0);
    });
}

void build(App& app) {
    World& world = app.world();
    world.singleton<Input>().bind("right", {"d", "-a", "pad left x"}).require();
    world.singleton<Input>().bind("ahead", {"w", "-s", "pad left y"}).require();
    world.singleton<Input>().bind("dash", {"space", "pad a"}).require();
    add_player_input(app, 2, read_stick);
    app.add_system("wrestle", wrestle);
    app.add_plugin(PhysicsPlugin{});
    app.add_plugin(RollbackPlugin{{.wait_for = 2}});

    world.spawn(Collider{Shape::cylinder}, Scale{{12, 1, 12}}, Look{"cylinder", {0.8F, 0.7F, 0.5F, 1}}, LocalToWorld{});
    for (const int player : {0, 1}) {
        world.spawn(Wrestler{player}, Collider{.shape = Shape::sphere, .restitution = 0.8F}, Body{}, Velocity{},
                    Position{corner_of(player)}, Scale{vec3(1.6F)}, Look{"sphere", colors[player]}, LocalToWorld{});
    }
}

// A fall that was only a wrong guess must not be cheered, so this waits for the server's word.
void cheer(EventReader<EventUpdate<Fall>>& falls, LocalObjects& locals) {
    const Look glow{.model = "sphere", .color = {1, 0.8F, 0.3F, 1}, .blend = Blend::add, .lit = false};
    for (const EventUpdate<Fall>& fall : falls.read()) {
        if (fall.status == EventStatus::confirmed)
            locals.spawn(glow, Position{fall.event.place}, Scale{vec3(4)}, LocalLifetime{0.3F});
    }
}

void show_score(Query<const Wrestler> wrestlers, Canvas& canvas) {
    wrestlers.each([&](const Wrestler& loser) {
        const vec2 place(canvas.size().x * (loser.player == 0 ? 0.6F : 0.4F), 50);
        canvas.text(std::to_string(loser.falls), place, {64, colors[1 - loser.player], vec2(0.5F)});
    });
}

void view(App& app) {
    app.world().set_singleton(Camera{.distance = 20, .yaw = 0, .pitch = 0.8F});
    app.add_plugin(LocalObjectsPlugin{});
    app.add_system("cheer", cheer).in(groups::presentation);
    app.add_system("score", show_score).in(groups::presentation);
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "sumo", .build = build, .view = view}); }
