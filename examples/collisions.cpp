// Collision between two sets, without bodies.

#include <shoal/physics.hpp>

using namespace shoal;

struct Target {};
SHOAL_REFLECT(Target);
struct Arrow {};
SHOAL_REFLECT(Arrow);

void fly(Query<Position, const Velocity> arrows, const Time& time) {
    arrows.par_each([&](Position& position, const Velocity& velocity) { position.value += velocity.value * time.dt; });
}

void strike(EventReader<Collision>& collisions, Commands& commands) {
    for (const Collision& hit : collisions.read()) {
        if (hit.between<Target, Arrow>() && hit.phase == CollisionPhase::enter) commands.destroy(hit.a);
    }
}

int main() {
    App app;
    app.add_system("fly", fly);
    add_collisions<Target, Arrow>(app, "hits");
    app.add_system("strike", strike);

    World& world = app.world();
    const Entity target = world.spawn(Target{}, Collider{.layers = 0}, Position{{95, 0, 0}});
    world.spawn(Arrow{}, Collider{.radius = 0.05F, .layers = 0, .swept = true}, Position{}, Velocity{{600, 0, 0}});
    for (int tick = 0; tick < 20; ++tick) app.tick();
    return world.alive(target) ? 1 : 0;
}
