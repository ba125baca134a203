// Roll the ball, and catch the motes that flee from it.

#include <shoal/render.hpp>
#include <shoal/runner.hpp>

using namespace shoal;

// All that the game remembers is in reflected components and singletons, so it can be saved, replayed and rewound.

struct Ball {};
SHOAL_REFLECT(Ball);

struct Mote {};
SHOAL_REFLECT(Mote);

struct Rules {
    int motes = 500;
    float speed = 9;
};
SHOAL_REFLECT(Rules, motes, speed);

struct Score {
    int caught = 0;
};
SHOAL_REFLECT(Score, caught);

/// What the player wants in this tick.
struct Steering {
    vec3 way{0};
};
SHOAL_REFLECT(Steering, way);

constexpr vec3 low_corner{-15, 0.5F, -10};
constexpr vec3 high_corner{15, 0.5F, 10};

// A system's parameters say what it reads and writes.

void roll(Query<Ball, Position> balls, const Steering& steering, const Rules& rules, const Time& time) {
    balls.each([&](Position& position) {
        position.value = glm::clamp(position.value + steering.way * rules.speed * time.dt, low_corner, high_corner);
    });
}

void flee(Query<Ball, const Position> balls, Query<Mote, Position, Velocity> motes, const Time& time) {
    vec3 danger(0);
    balls.each([&](const Position& position) { danger = position.value; });
    motes.par_each([&](Position& position, Velocity& velocity) {
        const vec3 away = position.value - danger;
        if (glm::length(away) < 3) velocity.value += math::normalize_or(away, vec3(0)) * 12.0F * time.dt;
        if (glm::length(velocity.value) > 2) velocity.value *= 1 - time.dt;
        const vec3 wanted = position.value + velocity.value * time.dt;
        position.value = glm::clamp(wanted, low_corner, high_corner);
        velocity.value = glm::mix(velocity.value, -velocity.value, glm::notEqual(wanted, position.value));
    });
}

void catch_motes(Query<Ball, const Position> balls, Query<Mote, const Position> motes, Score& score,
                 Commands& commands) {
    balls.each([&](const Position& ball) {
        motes.each([&](Entity mote, const Position& position) {
            if (glm::distance(ball.value, position.value) > 0.9F) return;
            commands.destroy(mote);
            ++score.caught;
        });
    });
}

/// With nobody watching, there is no more to do.
void finish(const Score& score, const Rules& rules, const Window* window, Quit& quit) {
    if (!window && score.caught >= rules.motes) quit.requested = true;
}

void show_score(const Score& score, const Rules& rules, Canvas& canvas) {
    const std::string text = score.caught >= rules.motes ? "All caught!" : std::to_string(score.caught);
    canvas.text(text, {canvas.size().x / 2, 20}, {.size = 56, .anchor = {0.5F, 0}});
}

void build(App& app) {
    World& world = app.world();
    world.set_singleton(Score{});
    Rules& rules = world.set_singleton(Rules{});
    app.settings().add("game.motes", rules.motes, 1, 1'000'000, "how many there are to catch").at_start_only = true;
    app.settings().add("game.speed", rules.speed, 1, 50, "of the ball, in metres a second");

    Input& input = world.singleton<Input>();
    input.bind("right", {"d", "-a", "right", "-left", "pad left x"}).require();
    input.bind("ahead", {"w", "-s", "up", "-down", "pad left y"}).require();
    app.add_input<Steering>(
        [&input](World&) { return Steering{{input.tick("right").value, 0, -input.tick("ahead").value}}; });

    app.add_system("roll", roll);
    app.add_system("flee", flee);
    app.add_system("catch", catch_motes);
    app.add_system("finish", finish);
}

Status start(App& app) {
    World& world = app.world();
    world.spawn(Look{.model = "plane", .color = {0.2F, 0.42F, 0.36F, 1}}, Scale{{32, 1, 22}}, LocalToWorld{});
    world.spawn(Ball{}, Look{.model = "sphere", .color = {1, 0.4F, 0.3F, 1}, .shine = 0.6F}, Position{{0, 0.5F, 0}},
                Scale{vec3(1.4F)}, LocalToWorld{});
    Random random(world.singleton<Seed>().value);
    for (int i = 0; i < world.singleton<Rules>().motes; ++i) {
        const vec3 place = random.in_box(low_corner, high_corner);
        const vec3 speed = random.in_box({-2, 0, -2}, {2, 0, 2});
        world.spawn(Mote{}, Look{.model = "sphere", .color = {1, 0.9F, 0.4F, 1}}, Position{place}, Velocity{speed},
                    Scale{vec3(0.3F)}, LocalToWorld{});
    }
    return {};
}

void view(App& app) {
    app.world().set_singleton(Camera{.distance = 30, .yaw = 0, .pitch = 1, .control = CameraControl::none});
    app.add_system("show_score", show_score).in(groups::presentation);
}

std::vector<Stat> stats(const World& world) { return {{"caught", world.singleton<Score>().caught}}; }

int main(int argc, char** argv) {
    return run_game(
        argc, argv,
        {.name = "my_game", .version = "0.1", .build = build, .start = start, .view = view, .stats = stats});
}
