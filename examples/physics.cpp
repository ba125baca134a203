// Bodies, a joint, events and searches.

#include <shoal/physics.hpp>

#include <cstdio>

using namespace shoal;

struct Hover {
    float height = 2;
};
SHOAL_REFLECT(Hover, height);

void hover(Query<Body, const Position, const Hover> craft, const Space& space) {
    craft.par_each([&](Entity self, Body& body, const Position& position, const Hover& wish) {
        const Hit ground = space.cast_ray({position.value, {0, -1, 0}}, {.reach = wish.height, .except = self});
        if (ground) body.add_force(ground.normal * 40.0F * (wish.height - ground.distance));
    });
}

void hear_thuds(EventReader<Collision>& collisions) {
    for (const Collision& collision : collisions.read()) {
        if (collision.phase == CollisionPhase::enter) std::printf("thud: %.1f N s\n", double{collision.impulse});
    }
}

int main() {
    App app;
    app.add_plugin(PhysicsPlugin{});
    World& world = app.world();
    world.spawn(Collider{.shape = Shape::plane});
    const Entity crate = world.spawn(Collider{.shape = Shape::box, .events = true}, Body{}, Position{{0, 3, 0}});

    const Entity lamp = world.spawn(Collider{.radius = 0.2F}, Body{.damping = 3}, Position{{6, 5, 0}});
    world.spawn(Joint{.kind = JointKind::distance, .a = lamp, .anchor_b = {5, 5, 0}});

    const Entity craft = world.spawn(Collider{}, Body{.damping = 2}, Position{{-5, 3, 0}}, Hover{});
    app.add_system("hover", hover).before("physics.step");
    app.add_system("thuds", hear_thuds).after("physics.step");
    for (int tick = 0; tick < 600; ++tick) app.tick();

    const auto rests_at = [&](Entity entity, float y) {
        return std::abs(world.get<Position>(entity).value.y - y) < 0.01F;
    };
    return rests_at(crate, 0.5F) && rests_at(lamp, 4) && rests_at(craft, 2 - 9.81F / 40) ? 0 : 1;
}
