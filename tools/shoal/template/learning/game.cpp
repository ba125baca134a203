#include "game.hpp"

#include <shoal/render.hpp>

using namespace shoal;

namespace {

constexpr float acceleration = 30;
constexpr float drag = 3;
constexpr float touching = 1;

vec3 somewhere(Random& random) { return vec3{random.uniform(-reach, reach), 0, random.uniform(-reach, reach)}; }

void roll(Query<Ball, Position, Velocity> balls, const Push& push, const Match& match, const Time& time) {
    if (match.caught) return;
    balls.each([&](Position& position, Velocity& velocity) {
        velocity.value += (acceleration * vec3(push.way.x, 0, push.way.y) - drag * velocity.value) * time.dt;
        position.value = glm::clamp(position.value + velocity.value * time.dt, -reach, reach);
    });
}

void meet(Query<Ball, const Position> balls, Query<Mote, Position> motes, Query<Hunter, Position> hunters, Match& match,
          const Time& time) {
    if (match.caught) return;
    vec3 ball(0);
    balls.each([&](const Position& position) { ball = position.value; });
    motes.each([&](Position& mote) {
        if (glm::distance(mote.value, ball) > touching) return;
        ++match.score;
        mote.value = somewhere(match.random);
    });
    hunters.each([&](Position& hunter) {
        const float distance = glm::distance(hunter.value, ball);
        match.caught = distance <= touching;
        if (!match.caught) hunter.value += (ball - hunter.value) * (match.hunter_speed * time.dt / distance);
    });
}

void build(App& app) {
    Match& match = app.world().set_singleton(Match{});
    app.settings().add("game.hunter_speed", match.hunter_speed, 0, 20, "in metres a second");

    Input& input = app.world().singleton<Input>();
    input.bind("right", {"d", "-a", "right", "-left", "pad left x"}).require();
    input.bind("ahead", {"w", "-s", "up", "-down", "pad left y"}).require();
    app.add_input<Push>([&input](World&) { return Push{{input.tick("right").value, -input.tick("ahead").value}}; });

    app.add_system("roll", roll);
    app.add_system("meet", meet);
}

Status start(App& app) {
    World& world = app.world();
    Random& random = world.singleton<Match>().random;
    random = Random(world.singleton<Seed>().value);
    world.spawn(Ball{}, Position{}, Velocity{});
    world.spawn(Hunter{}, Position{{reach, 0, -reach}});
    for (int i = 0; i < mote_count; ++i) world.spawn(Mote{}, Position{somewhere(random)});
    return {};
}

// Only a run with a picture has this system, so a learner's worlds spend nothing on their looks.
void draw(const World& world, Canvas& canvas) {
    const auto show = [&](const Look& look, vec3 place, float size) {
        const LocalToWorld matrix = LocalToWorld::from(place, quat(1, 0, 0, 0), vec3(size));
        canvas.draw(look, {&matrix, 1});
    };
    const auto spheres = [&](vec4 color) {
        return
            [&show, color](const Position& position) { show({.model = "sphere", .color = color}, position.value, 1); };
    };
    show({.model = "plane", .color = {0.2F, 0.42F, 0.36F, 1}}, {0, -0.5F, 0}, 2 * reach + 1);
    world.query<Ball, const Position>().each(spheres({0.3F, 0.6F, 1, 1}));
    world.query<Hunter, const Position>().each(spheres({1, 0.3F, 0.25F, 1}));
    world.query<Mote, const Position>().each(spheres({1, 0.9F, 0.4F, 1}));
    const auto& match = world.singleton<Match>();
    canvas.text(std::to_string(match.score) + (match.caught ? ", and caught" : ""), {canvas.size().x / 2, 20},
                {.size = 56, .anchor = {0.5F, 0}});
}

void view(App& app) {
    app.world().set_singleton(Camera{.distance = 28, .yaw = 0, .pitch = 1.1F, .control = CameraControl::none});
    app.add_system("draw", draw).in(groups::presentation);
}

std::vector<Stat> stats(const World& world) { return {{"score", world.singleton<Match>().score}}; }

}  // namespace

Game make_game() {
    return {.name = "my_game", .version = "0.1", .build = build, .start = start, .view = view, .stats = stats};
}
