#pragma once

#include "shapes.hpp"

namespace shapes {

inline constexpr float g = 9.81F;

/// An app with physics, and nothing in it.
class Yard : public testing::Test {
protected:
    Yard() { app.add_plugin(PhysicsPlugin{}); }

    Entity drop(const Collider& collider, vec3 position, vec3 velocity = vec3(0), const Body& body = {}) {
        return world.spawn(collider, body, Position{position}, Rotation{}, Velocity{velocity});
    }

    void run(float seconds) {
        for (long ticks = std::lround(seconds * 60); ticks > 0; --ticks) app.tick();
    }

    vec3& place(Entity entity) { return world.get<Position>(entity).value; }
    quat& turn(Entity entity) { return world.get<Rotation>(entity).value; }
    vec3& speed(Entity entity) { return world.get<Velocity>(entity).value; }
    Body& body(Entity entity) { return world.get<Body>(entity); }
    PhysicsSettings& settings() { return world.singleton<PhysicsSettings>(); }
    const PhysicsStats& stats() { return world.singleton<PhysicsStats>(); }

    App app{{.threads = 1}};
    World& world = app.world();
};

inline Collider with_surface(Collider collider, float friction, float restitution = 0) {
    collider.friction = friction;
    collider.restitution = restitution;
    return collider;
}

}  // namespace shapes
