// A school of your own, with a force of your own.

#include <shoal/flock.hpp>

using namespace shoal;

void current(Query<Boid, Acceleration> fish) {
    fish.par_each([](Acceleration& acceleration) { acceleration.value.x += 4; });
}

int main() {
    App app;
    app.world().set_singleton(FlockSettings{.wall_scale = 30});
    app.add_plugin(FlockPlugin{});
    app.add_system("current", current).before("flock.move");

    Random random(1);
    for (int i = 0; i < 1000; ++i) {
        const Position position{random.in_box(vec3(-5), vec3(5))};
        const Velocity velocity{random.direction() * 2.0F};
        app.world().spawn(Boid{}, position, velocity, Acceleration{}, Rotation{}, LocalToWorld{});
    }
    for (int tick = 0; tick < 120; ++tick) app.tick();

    int downstream = 0;
    app.world().query<const Position>().each([&](const Position& position) { downstream += position.value.x > 0; });
    return downstream > 800 ? 0 : 1;
}
