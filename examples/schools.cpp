// Two schools in one pond: minnows that make for food, and pike that they flee.

#include <shoal/flock.hpp>
#include <shoal/math.hpp>

using namespace shoal;

int main() {
    App app;
    World& world = app.add_plugin(FlockPlugin{}).world();
    world.set_singleton(Confines{.low = {-20, -6, -20}, .high = {20, 0, 20}});
    const Entity minnows = world.spawn(FlockSettings{.max_speed = 7});
    const Entity pike = world.spawn(FlockSettings{.max_speed = 3, .neighbor_distance = 4});

    Random random(1);
    const auto release = [&](Entity school) {
        const Position somewhere{random.in_box({-18, -5, -18}, {18, -1, 18})};
        return world.spawn(Boid{}, InSchool{school}, somewhere, Velocity{}, Acceleration{}, Rotation{});
    };
    for (int i = 0; i < 500; ++i) release(minnows);
    for (int i = 0; i < 3; ++i) world.add(release(pike), Predator{.size = {0, 0, 1}, .school = minnows});
    world.spawn(Position{{0, -6, 0}}, Obstacle{.radius = 3});
    world.spawn(Position{{12, -3, 0}}, Lure{.radius = 2, .weight = 6, .school = minnows});

    for (int tick = 0; tick < 600; ++tick) app.tick();
    int feeding = 0;
    world.query<const Position>().where(InSchool{minnows}).each([&](const Position& at) { feeding += at.value.x > 4; });
    return feeding > 400 ? 0 : 1;
}
