#include "contest.hpp"

namespace bench {
namespace {

constexpr std::size_t sphere_count = 100'000;
constexpr float cube_side = 100;

void fly(Query<Position, Velocity> spheres) {
    spheres.each([](Position& position, Velocity& velocity) {
        position.value += velocity.value * tick_seconds;
        for (int axis = 0; axis < 3; ++axis) {
            if (position.value[axis] < 0 || position.value[axis] > cube_side) velocity.value[axis] *= -1;
        }
    });
}

void time_gas(bool mixed) {
    App app({.threads = 1});
    app.add_system("fly", fly);
    World& world = app.add_plugin(PhysicsPlugin{}).world();
    Random random(1);
    for (std::size_t i = 0; i < sphere_count; ++i) {
        const Position position{random.in_box(vec3(0), vec3(cube_side))};
        const Velocity velocity{random.direction() * 5.0F};
        const float radius = mixed ? random.uniform(0.1F, 0.6F) * (i % 200 == 0 ? 10.0F : 1.0F) : 0.5F;
        world.spawn(Collider{.radius = 1, .events = true}, position, velocity, Scale{vec3(radius)});
    }
    EventReader<Collision> events(world);
    std::vector<double> times(41);
    std::size_t sent = 0;
    for (double& time : times) {
        time = milliseconds([&] { app.tick(); });
        sent = events.read().size();
    }
    fmt::print("  {} sizes {:7.2f} ms, {} events a tick\n", mixed ? "Mixed" : "Equal", median(times), sent);
}

}  // namespace

void pairs() {
    fmt::print("\nThe events among {} spheres that a system moves, on one thread (median tick)\n", sphere_count);
    time_gas(false);
    time_gas(true);
}

}  // namespace bench
