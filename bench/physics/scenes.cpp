#include "scenes.hpp"

namespace bench {
namespace {

constexpr Collider cube{.shape = Shape::box};

Piece slab(vec3 size, vec3 position) { return {{.shape = Shape::box, .size = size}, position}; }

/// A box, a sphere or a capsule, by turns, in any orientation.
Piece loose_piece(int number, vec3 position, Random& random) {
    const std::array shapes{Collider{.shape = Shape::box, .size = vec3(0.9F)}, Collider{},
                            Collider{Shape::capsule, 0.35F, 1.5F}};
    const vec3 axis = random.direction();
    return {shapes[static_cast<std::size_t>(number % 3)], position, math::angle_axis(random.uniform(0, 6), axis), 1};
}

/// A scene with a mesh of squares 1 m wide, from the origin on, whose hills are `height` high.
Scene rolling_ground(std::uint32_t squares, float height) {
    Scene scene{{{{Shape::mesh}}}};
    const std::uint32_t side = squares + 1;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const vec2 at(glm::uvec2(i % side, i / side));
        scene.mesh.vertices.emplace_back(at.x, height * math::sin(at.x / height / 2) * math::cos(at.y / height / 2),
                                         at.y);
        if (i % side == 0 || i < side) continue;
        scene.mesh.indices.insert(scene.mesh.indices.end(), {i, i - side, i - side - 1, i, i - side - 1, i - 1});
    }
    return scene;
}

}  // namespace

Scene pile_scene() {
    Scene scene{{slab({60, 4, 60}, {0, -2, 0})}};
    for (const float side : {-17.5F, 17.5F}) {
        scene.pieces.push_back(slab({4, 60, 60}, {side, 30, 0}));
        scene.pieces.push_back(slab({60, 60, 4}, {0, 30, side}));
    }
    Random random(2);
    for (int i = 0; i < 10'000; ++i) {
        const vec3 cell = vec3(ivec3(i % 20, i / 400, i / 20 % 20)) + vec3(-9.5F, 0.6F, -9.5F);
        scene.pieces.push_back(loose_piece(i, cell * 1.52F, random));
    }
    return scene;
}

Scene pyramid_scene() {
    constexpr int base = 100;
    Scene scene{{slab({200, 4, 200}, {0, -2, 0})}};
    for (int row = 0; row < base; ++row) {
        for (int i = 0; i < base - row; ++i)
            scene.pieces.push_back({cube, vec3(2 * i + row - base, 2 * row + 1, 0) / 2.0F, no_rotation, 1});
    }
    return scene;
}

Scene hills_scene() {
    Scene scene = rolling_ground(100, 1.5F);
    Random random(3);
    for (int i = 0; i < 2000; ++i)
        scene.pieces.push_back(loose_piece(i, vec3(ivec3(i % 45, 0, i / 45)) * 1.8F + vec3(10, 4, 10), random));
    return scene;
}

Scene net_scene() {
    constexpr std::size_t side = 100;
    Scene scene;
    for (std::size_t i = 0; i < side * side; ++i) {
        const vec2 at(glm::uvec2(i % side, i / side));
        const bool hangs = i >= side;
        scene.pieces.push_back({{.radius = 0.4F, .mask = 0},
                                {at.x, -at.y, 0},
                                no_rotation,
                                hangs ? 1.0F : 0.0F,
                                {0, 0, at.y / 20 * math::sin(at.x / 10)}});
        if (hangs) scene.joints.push_back({i, i - side, {0, 0.5F, 0}, {0, -0.5F, 0}});
        if (hangs && i % side > 0) scene.joints.push_back({i, i - 1, {-0.5F, 0, 0}, {0.5F, 0, 0}});
    }
    return scene;
}

Scene level_scene(int count) {
    constexpr int restless = 100;
    const int cells = 2 * count + restless;
    const int side = static_cast<int>(std::sqrt(cells)) | 1;
    const auto width = static_cast<float>(side);
    Scene scene{.pieces = {slab({2 * width + 8, 4, 2 * width + 8}, {0, -2, 0})}, .sleep = true};
    int calm = 0;
    for (int i = 0; i < cells; ++i) {
        const bool is_restless = i % (cells / restless) == 0;
        const bool is_static = !is_restless && calm++ % 2 == 0;
        const vec3 position = vec3(ivec3(i % side, 0, i / side)) * 2.0F + vec3(-width, 0.5F, -width);
        scene.pieces.push_back({cube, position, no_rotation, is_static ? 0.0F : 1.0F, vec3(0), !is_restless});
    }
    return scene;
}

Scene stack_scene(float side, std::span<const float> masses) {
    Scene scene{{slab({20, 4, 20}, {0, -2, 0})}};
    Random random(4);
    vec3 middle(0, side / 2, 0);
    for (const float mass : masses) {
        const vec3 aside = random.in_box({-1, 0, -1}, {1, 0, 1}) * (side / 50);
        scene.pieces.push_back({{.shape = Shape::box, .size = vec3(side)}, middle + aside, no_rotation, mass});
        middle.y += side;
    }
    return scene;
}

Scene scattered_scene() {
    Scene scene;
    Random random(5);
    for (int i = 0; i < 10'000; ++i) {
        const vec3 position = random.in_box(vec3(0), vec3(100));
        scene.pieces.emplace_back(loose_piece(i, position, random)).mass = 0;
    }
    return scene;
}

Scene terrain_scene() { return rolling_ground(256, 4); }

}  // namespace bench
