// A shoulder, a spring, a lift, and a chain that breaks.

#include <shoal/physics.hpp>

#include <cstdio>

using namespace shoal;

void hear_snaps(EventReader<JointBroken>& breaks, Commands& commands) {
    for (const JointBroken& broken : breaks.read()) {
        std::printf("snap: %.0f N\n", double{broken.force});
        commands.destroy(broken.joint);
    }
}

int main() {
    App app;
    app.add_plugin(PhysicsPlugin{});
    World& world = app.world();
    world.spawn(Collider{.shape = Shape::plane});

    const Entity trunk = world.spawn(Position{{0, 3, 0}});
    const Entity arm = world.spawn(Collider{Shape::capsule, 0.1F, 1}, Body{}, Position{{0, 3.5F, 0}});
    world.spawn(Joint{.a = arm,
                      .b = trunk,
                      .anchor_a = {0, -0.5F, 0},
                      .axis = {0, 1, 0},
                      .motor_torque = 0.1F,
                      .cone = 1,
                      .twist_low = -0.5F,
                      .twist_high = 0.5F});
    world.get<Body>(arm).add_impulse({1, 0, 0});

    const Entity lamp = world.spawn(Collider{}, Body{}, Position{{3, 4, 0}});
    world.spawn(
        Joint{.kind = JointKind::distance, .a = lamp, .anchor_b = {3, 5, 0}, .frequency = 1, .damping_ratio = 0.3F});

    const Entity lift = world.spawn(Collider{.shape = Shape::box}, Body{.mass = 200}, Position{{6, 1, 0}});
    const Entity rail = world.spawn(Joint{.kind = JointKind::slider,
                                          .a = lift,
                                          .anchor_b = {6, 1, 0},
                                          .axis = {0, 1, 0},
                                          .motor_speed = 1.5F,
                                          .motor_force = 5000,
                                          .servo = true});
    world.get<Joint>(rail).target = 4;

    const Entity anvil = world.spawn(Collider{.shape = Shape::box}, Body{.mass = 80}, Position{{9, 4, 0}});
    world.spawn(Joint{.kind = JointKind::distance, .a = anvil, .anchor_b = {9, 5, 0}, .break_force = 500});
    app.add_system("snaps", hear_snaps).after("physics.step");
    for (int tick = 0; tick < 600; ++tick) app.tick();

    const auto rests_at = [&](Entity entity, float y) {
        return std::abs(world.get<Position>(entity).value.y - y) < 0.01F;
    };
    return rests_at(arm, 3.27F) && rests_at(lamp, 3.75F) && rests_at(lift, 5) && rests_at(anvil, 0.5F) ? 0 : 1;
}
