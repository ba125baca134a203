// A host that owns the main loop, as a browser or Python does, and calls the game for one frame at a time.

#include <shoal/runner.hpp>

#include <chrono>
#include <cstdio>
#include <thread>

using namespace shoal;

void build(App& app) {
    app.world().spawn(Position{}, LocalToWorld{}, Look{.model = "sphere"});
    app.add_system("drift", [](Query<Position> balls, const Time& time) {
        balls.each([&](Position& ball) { ball.value.x += time.dt; });
    });
}

int main(int argc, char** argv) {
    GameLoop loop(argc, argv, {.name = "drift", .build = build});
    while (loop.frame()) {
        if (loop.is_real_time()) std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    if (const App* app = loop.app()) std::fprintf(stderr, "%zu entities at the end\n", app->world().entity_count());
    return loop.finish();
}
