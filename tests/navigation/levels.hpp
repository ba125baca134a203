#pragma once

#include <shoal/math.hpp>
#include <shoal/navigation.hpp>
#include <shoal/physics/collider.hpp>

// Levels to navigate, which the benchmark uses too.
namespace levels {

using namespace shoal;

inline Entity add_box(World& world, vec3 low, vec3 high) {
    return world.spawn(Collider{.shape = Shape::box}, Position{(low + high) / 2.0F}, Scale{high - low});
}

/// Level ground at y = 0, which reaches `half` from the origin.
inline void add_ground(World& world, float half) { add_box(world, {-half, -1, -half}, {half, 0, half}); }

/// A ramp, 4 m wide, whose top runs from `foot` up to `head`.
inline void add_ramp(World& world, vec3 foot, vec3 head) {
    const quat rotation = math::look_rotation(head - foot, {0, 1, 0});
    world.spawn(Collider{.shape = Shape::box}, Position{(foot + head) / 2.0F - rotation * vec3(0, 0.15F, 0)},
                Rotation{rotation}, Scale{{4, 0.3F, glm::distance(foot, head)}});
}

/// Boxes, 3 m high, of all sizes and turned every way.
inline void add_buildings(World& world, Random random, int count, float half, float largest) {
    for (int i = 0; i < count; ++i) {
        world.spawn(Collider{.shape = Shape::box}, Position{random.in_box({-half, 1.5F, -half}, {half, 1.5F, half})},
                    Scale{random.in_box({0.5F, 3, 0.5F}, {largest, 3, largest})},
                    Rotation{math::angle_axis(random.uniform(0, math::pi), {0, 1, 0})});
    }
}

/// A walled keep, 30 m square, on a field of 80 m. It has a gate in the north, a breach in the south and a door in the
/// east. Its western half has an upper floor, with stairs and a ramp.
struct Keep {
    static constexpr float upstairs = 3.5F;

    explicit Keep(World& world) {
        add_ground(world, 40);
        add_box(world, {-16, 0, -16}, {-15, 6, 16});
        for (const auto& [low, high] : {std::pair(-15.0F, 4.0F), std::pair(8.0F, 15.0F)}) {
            add_box(world, {low, 0, -16}, {high, 6, -15});
            add_box(world, {low, 0, 15}, {high, 6, 16});
        }
        add_box(world, {15, 0, -16}, {16, 6, -1.5F});
        add_box(world, {15, 0, 1.5F}, {16, 6, 16});
        door = add_box(world, {15.4F, 0, -1.5F}, {15.6F, 3, 1.5F});
        world.add(door, NavObstacle{.enabled = false});

        add_box(world, {-15, upstairs - 0.3F, -15}, {-3, upstairs, 15});
        for (const float z : {-9.0F, -3.0F, 3.0F, 9.0F}) {
            world.spawn(Collider{.shape = Shape::capsule, .radius = 0.4F, .height = 4}, Position{{-6, 1.3F, z}});
        }
        for (int step = 0; step < 14; ++step) {
            const auto count = static_cast<float>(step);
            add_box(world, {-3 + 0.35F * count, 0, -10}, {-2.65F + 0.35F * count, upstairs - 0.25F * count, -6});
        }
        add_ramp(world, {6, 0, 8}, {-3, upstairs, 8});
        set_nav_mesh(world, *bake_nav_mesh(world));
    }

    /// A place on the field around the keep.
    static vec3 outside(Random& random) {
        for (;;) {
            const vec3 point = random.in_box({-39, 0, -39}, {39, 0, 39});
            if (std::max(std::abs(point.x), std::abs(point.z)) > 22) return point;
        }
    }

    Entity door;
};

}  // namespace levels
