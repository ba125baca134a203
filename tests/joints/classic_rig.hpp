#pragma once

#include <shoal/math.hpp>
#include <shoal/physics.hpp>

namespace shoal {

/// A hash of where 60 bodies have got to after two seconds, on chains of ball joints, hinges, rods, ropes and welds.
inline std::uint64_t swing_classic_rig(bool planar) {
    App app({.threads = 1});
    World& world = app.add_plugin(PhysicsPlugin{}).world();
    world.singleton<PhysicsSettings>().planar = planar;
    std::vector<Entity> links;
    for (int i = 0; i < 60; ++i) {
        const vec3 place(i % 5 + 1, 0, 0);
        const Entity link =
            world.spawn(Body{.mass = i == 3 ? 50.0F : 1, .inertia = {1, 2, 3}, .spin = {i % 3, 1, 2}}, Position{place});
        Joint joint{.kind = JointKind(i % 4), .a = link, .b = i % 5 == 0 ? Entity() : links.back()};
        joint.anchor_a = {joint.kind == JointKind::distance ? -0.2F : -1, 0, 0};
        if (joint.kind == JointKind::distance && i % 3 == 0) joint.high = 1;
        if (joint.kind == JointKind::hinge) joint.axis = {0, i % 3, 4};
        if (joint.kind == JointKind::hinge && i % 8 == 1) std::tie(joint.low, joint.high) = std::pair(-0.4F, 0.2F);
        if (joint.kind == JointKind::hinge && i > 30) std::tie(joint.motor_speed, joint.motor_torque) = std::pair(2, 9);
        world.add(links.emplace_back(link), joint);
    }
    for (int tick = 0; tick < 120; ++tick) app.tick();
    Hasher hasher;
    for (const Entity link : links) {
        hash_value(hasher, schema_of<Position>(), &world.get<Position>(link));
        hash_value(hasher, schema_of<Rotation>(), &world.get<Rotation>(link));
    }
    return hasher.value();
}

}  // namespace shoal
