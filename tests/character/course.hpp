#pragma once

#include <shoal/math.hpp>
#include <shoal/physics.hpp>

#include "physics/shapes.hpp"

namespace course {

using namespace shoal;
using shapes::near;

inline constexpr vec3 up{0, 1, 0};
inline constexpr float radius = 0.4F;
inline constexpr float height = 1.8F;
inline constexpr float skin = radius / 40;
inline constexpr float dt = 1.0F / 60;
inline constexpr Collider person{.shape = Shape::capsule, .radius = radius, .height = height};

/// How many rounds a seeded sweep has.
inline int rounds(int usual) { return support::sanitized ? usual / 5 : usual; }

/// The twelve triangles of a unit cube.
inline CollisionMesh cube_mesh() {
    CollisionMesh cube;
    for (int i = 0; i < 8; ++i) cube.vertices.push_back(vec3(ivec3(i & 1, i >> 1 & 1, i >> 2)) - 0.5F);
    cube.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    return cube;
}

/// A world with physics, whose blocks are boxes, meshes or hulls. All of it is turned by a yaw, which its functions
/// hide.
class Course {
public:
    explicit Course(Shape blocks = Shape::box, float yaw = 0, int threads = 1)
        : app({.threads = threads}), blocks_(blocks), turn_(math::angle_axis(yaw, up)) {
        app.add_plugin(PhysicsPlugin{});
    }

    /// A course for one round of a sweep. Odd rounds have meshes, and most are turned at random.
    Course(int round, Random& random)
        : Course(std::array{Shape::box, Shape::mesh, Shape::box, Shape::mesh, Shape::hull, Shape::mesh}.at(
                     static_cast<std::size_t>(round % 6)),
                 round % 8 < 2 ? 0 : random.uniform(0, 2 * math::pi)) {}

    Entity block(vec3 center, vec3 size, quat rotation = no_rotation) {
        const Entity entity =
            world.spawn(Collider{blocks_}, Position{turn_ * center}, Rotation{turn_ * rotation}, Scale{size});
        if (blocks_ != Shape::box) world.add(entity, cube_mesh());
        return entity;
    }
    Entity between(vec3 low, vec3 high) { return block((low + high) / 2.0F, high - low); }
    /// A floor whose top is at y = 0.
    Entity floor() { return between({-60, -1, -60}, {60, 0, 60}); }
    /// A slab whose top rises along x from `foot`, or falls for a negative angle.
    Entity ramp(vec3 foot, float angle, float length = 40) {
        const quat tilt = math::angle_axis(angle, {0, 0, 1});
        return block(foot + tilt * vec3(length / 2, -0.5F, 0), {length, 1, 80}, tilt);
    }
    /// Stairs that rise along x from 0, up to a landing.
    void stairs(int count, float riser, float tread) {
        for (int i = 0; i < count; ++i) {
            const auto step = static_cast<float>(i);
            between({step * tread, -1, -30}, {i + 1 == count ? 50 : (step + 1) * tread, (step + 1) * riser, 30});
        }
    }
    void set_moving(Entity entity, vec3 velocity, vec3 spin = vec3(0)) {
        world.add(entity, Body{.kinematic = true, .spin = turn_ * spin});
        world.add(entity, Velocity{turn_ * velocity});
    }

    /// Adds a character with its feet at a place, and makes it the hero.
    Entity spawn(vec3 feet, const CharacterController& controller = {}, const Collider& collider = person) {
        return hero = world.spawn(controller, collider, Position{turn_ * feet + up * (collider.height / 2)});
    }

    CharacterController& controller() { return world.get<CharacterController>(hero); }
    void walk(vec3 velocity) { controller().walk = turn_ * velocity; }
    vec3 feet() { return glm::conjugate(turn_) * controller().feet; }
    vec3 velocity() { return glm::conjugate(turn_) * world.get<const Velocity>(hero).value; }
    vec3 place_of(Entity entity) { return glm::conjugate(turn_) * world.get<const Position>(entity).value; }
    bool grounded() { return controller().grounded(); }

    void tick(int count = 1) {
        for (int i = 0; i < count; ++i) app.tick();
    }

    /// How deep a character's capsule is in any other solid collider, as a search finds it.
    float depth_of(Entity entity) {
        float depth = 0;
        Space(world).overlap(world.get<Collider>(entity), world.get<const Position>(entity).value, no_rotation,
                             [&](const Hit& hit) { depth = std::max(depth, -hit.distance); }, {.except = entity});
        return depth;
    }

    App app;
    World& world = app.world();
    Entity hero;

private:
    Shape blocks_;
    quat turn_;
};

/// The level unit vector that is this angle from +x, towards +z.
inline vec3 heading(float angle) { return {math::cos(angle), 0, math::sin(angle)}; }

}  // namespace course
