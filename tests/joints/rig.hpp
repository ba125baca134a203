#pragma once

#include "physics/yard.hpp"

namespace shapes {

inline constexpr vec3 x_axis{1, 0, 0};
inline constexpr vec3 y_axis{0, 1, 0};
inline constexpr vec3 z_axis{0, 0, 1};

/// A Yard with shorthands for joints.
class Rig : public Yard {
protected:
    /// A body that has nothing but its joint to move or slow it.
    static Body weightless(float mass = 1) { return {.mass = mass, .gravity = 0, .spin_damping = 0}; }

    /// Ties `a` by a joint that is on that entity.
    Entity tie(Entity a, Joint with) {
        with.a = a;
        world.add(a, with);
        return a;
    }

    Joint& joint(Entity entity) { return world.get<Joint>(entity); }

    float angle_about(Entity entity, vec3 axis) {
        const quat q = turn(entity);
        return std::remainder(2 * math::atan2(glm::dot(vec3(q.x, q.y, q.z), axis), q.w), 2 * math::pi);
    }

    static float angle_between(vec3 a, vec3 b) { return math::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)); }
    static float angle_between(quat a, quat b) {
        const quat q = glm::conjugate(a) * b;
        return 2 * math::atan2(glm::length(vec3(q.x, q.y, q.z)), std::abs(q.w));
    }

    void TearDown() override { EXPECT_EQ(stats().problem, ""); }
};

}  // namespace shapes
