#pragma once

#include <shoal/math.hpp>
#include <shoal/physics.hpp>
#include <shoal/simd.hpp>

#include "support/checks.hpp"

namespace shapes {

using namespace shoal;

inline Collider sphere(float radius = 0.5F) { return {.radius = radius}; }
inline Collider capsule(float radius = 0.5F, float height = 2) { return {Shape::capsule, radius, height}; }
inline Collider box(vec3 size = vec3(1)) { return {.shape = Shape::box, .size = size}; }
inline constexpr Collider plane{Shape::plane};
inline constexpr Collider mesh{Shape::mesh};
inline constexpr Collider hull{Shape::hull};
inline constexpr Collider height_field{Shape::height_field};
inline Collider cylinder(float radius = 0.5F, float height = 1) { return {Shape::cylinder, radius, height}; }

/// Points on a sphere, for a hull.
inline CollisionMesh rock(Random& random, int points = 12, float radius = 0.6F) {
    CollisionMesh result;
    for (int i = 0; i < points; ++i) result.vertices.push_back(random.direction() * radius);
    return result;
}

inline CollisionMesh corners_of(vec3 size, vec3 middle = vec3(0)) {
    CollisionMesh result;
    for (int i = 0; i < 8; ++i) result.vertices.push_back(middle + size * (vec3(i & 1, i >> 1 & 1, i >> 2) - 0.5F));
    return result;
}

inline quat any_rotation(Random& random) {
    const vec3 axis = random.direction();
    return math::angle_axis(random.uniform(0, 2 * math::pi), axis);
}

/// One of a dozen spheres, capsules and boxes.
inline Collider any_convex(Random& random) {
    const float size = 0.3F + 0.25F * static_cast<float>(random.below(4));
    const std::array choices{sphere(size), capsule(size / 2, 1 + size), box({size, 1, 1.5F - size})};
    return choices[random.below(3)];
}

/// Squares of side 1 around the origin, at the heights `height(x, z)`. No two share a vertex.
inline CollisionMesh terrain(int squares, FunctionRef<float(float, float)> height) {
    CollisionMesh result;
    for (int i = 0; i < squares * squares; ++i) {
        const vec2 low = vec2(ivec2(i % squares, i / squares)) - static_cast<float>(squares) / 2;
        const auto first = static_cast<std::uint32_t>(result.vertices.size());
        for (const vec2 corner : {low, low + vec2(0, 1), low + vec2(1, 1), low + vec2(1, 0)}) {
            result.vertices.emplace_back(corner.x, height(corner.x, corner.y), corner.y);
        }
        for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) result.indices.push_back(first + corner);
    }
    return result;
}

/// The same ground as a height field.
inline HeightField heights(int squares, FunctionRef<float(float, float)> height) {
    HeightField result{static_cast<std::uint32_t>(squares + 1)};
    for (int i = 0; i < (squares + 1) * (squares + 1); ++i) {
        const vec2 at = vec2(ivec2(i % (squares + 1), i / (squares + 1))) - static_cast<float>(squares) / 2;
        result.heights.push_back(height(at.x, at.y));
    }
    return result;
}

inline float hills(float x, float z) { return math::sin(x * 0.7F) * math::cos(z * 0.5F); }

inline testing::AssertionResult near(vec3 actual, vec3 expected, float tolerance) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << detail::concat(
               {actual.x, " ", actual.y, " ", actual.z, " is not ", expected.x, " ", expected.y, " ", expected.z});
}

/// Ticks once, and returns the events.
class Listener {
public:
    explicit Listener(App& app) : app_(app), reader_(app.world()) {}

    std::vector<Collision> tick() {
        app_.tick();
        const auto events = reader_.read();
        return {events.begin(), events.end()};
    }

private:
    App& app_;
    EventReader<Collision> reader_;
};

}  // namespace shapes
