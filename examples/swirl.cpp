// A whole program, with a window, screenshots, saves, replays and the debugger.

#include <shoal/runner.hpp>

using namespace shoal;

void swirl(Query<Position> stars, const Time& time) {  // Its parameters are all that the scheduler needs to know.
    stars.par_each([&](Position& star) {
        star.value = math::angle_axis(6 * time.dt / (2 + glm::length(star.value)), {0, 1, 0}) * star.value;
    });
}

void build(App& app) {
    Random random(1);
    for (int i = 0; i < 20'000; ++i) {
        const vec3 place = random.in_box({-30, -1, -3}, {30, 1, 3});
        app.world().spawn(Position{place}, Scale{vec3(0.2F)}, LocalToWorld{}, Look{.color = {1, 0.8F, 0.3F, 1}});
    }
    app.add_system("swirl", swirl);
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "swirl", .build = build}); }
