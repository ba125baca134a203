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

/// A bin, with layers of 400 loose pieces over its floor.
Scene filled_bin(int count) {
    Scene scene{{slab({60, 4, 60}, {0, -2, 0})}};
    for (const float side : {-17.5F, 17.5F}) {
        scene.pieces.push_back(slab({4, 60, 60}, {side, 30, 0}));
        scene.pieces.push_back(slab({60, 60, 4}, {0, 30, side}));
    }
    Random random(2);
    for (int i = 0; i < count; ++i) {
        const vec3 cell = vec3(ivec3(i % 20, i / 400, i / 20 % 20)) + vec3(-9.5F, 0.6F, -9.5F);
        scene.pieces.push_back(loose_piece(i, cell * 1.52F, random));
    }
    return scene;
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

/// A limb of a ragdoll that stands on the origin with its arms out, and the joint to an earlier limb.
struct Limb {
    /// The ends of the capsule's core.
    vec3 from;
    vec3 to;
    float radius;
    std::size_t parent = 0;
    vec3 pivot{0};
    vec3 axis{0};
    vec2 range{0};
    /// 0 for a hinge.
    float cone = 0;
};

std::vector<Limb> human_limbs() {
    const vec3 up(0, 1, 0);
    std::vector<Limb> limbs{{{-0.06F, 0.98F, 0}, {0.06F, 0.98F, 0}, 0.11F},
                            {{-0.05F, 1.18F, 0}, {0.05F, 1.18F, 0}, 0.1F, 0, {0, 1.08F, 0}, up, {-0.3F, 0.3F}, 0.45F},
                            {{-0.07F, 1.39F, 0}, {0.07F, 1.39F, 0}, 0.12F, 1, {0, 1.28F, 0}, up, {-0.3F, 0.3F}, 0.45F},
                            {{0, 1.63F, 0}, {0, 1.7F, 0}, 0.095F, 2, {0, 1.53F, 0}, up, {-0.8F, 0.8F}, 0.6F}};
    for (const float side : {-1.0F, 1.0F}) {
        const auto at = [&](float x, float y) { return vec3(side * x, y, 0); };
        const std::size_t arm = limbs.size(), thigh = arm + 2;
        limbs.push_back({at(0.25F, 1.44F), at(0.46F, 1.44F), 0.05F, 2, at(0.2F, 1.44F), at(1, 0), {-0.8F, 0.8F}, 1.4F});
        limbs.push_back({at(0.54F, 1.44F), at(0.86F, 1.44F), 0.04F, arm, at(0.5F, 1.44F), up * -side, {0, 2.4F}});
        limbs.push_back({at(0.1F, 0.84F), at(0.1F, 0.56F), 0.075F, 0, at(0.1F, 0.92F), -up, {-0.4F, 0.4F}, 1});
        limbs.push_back({at(0.1F, 0.44F), at(0.1F, 0.06F), 0.055F, thigh, at(0.1F, 0.5F), {1, 0, 0}, {0, 2.4F}});
    }
    return limbs;
}

/// Adds a ragdoll that is as dense as water.
void add_ragdoll(Scene& scene, std::span<const Limb> limbs, vec3 origin, quat rotation, vec3 velocity) {
    const std::size_t first = scene.pieces.size();
    for (const Limb& limb : limbs) {
        const float length = glm::distance(limb.from, limb.to), r = limb.radius;
        const quat lying = limb.from.y == limb.to.y ? math::angle_axis(math::pi / 2, {0, 0, 1}) : no_rotation;
        scene.pieces.push_back({{Shape::capsule, r, length + 2 * r},
                                origin + rotation * (limb.from + limb.to) / 2.0F,
                                rotation * lying,
                                1000 * math::pi * r * r * (length + 4 * r / 3),
                                velocity});
        const std::size_t own = scene.pieces.size() - 1, parent = first + limb.parent;
        if (own == first) continue;
        const auto anchor_on = [&](const Piece& piece) {
            return glm::conjugate(piece.rotation) * (origin + rotation * limb.pivot - piece.position);
        };
        scene.joints.push_back({own, parent, anchor_on(scene.pieces[own]), anchor_on(scene.pieces[parent]),
                                limb.cone > 0 ? Link::Kind::cone_twist : Link::Kind::hinge, rotation * limb.axis,
                                limb.range, limb.cone});
    }
}

}  // namespace

Scene pile_scene() { return filled_bin(10'000); }

Scene hull_pile_scene() {
    Scene scene = filled_bin(5000);
    Random random(7);
    for (int points = 8; points <= 32; points += 4) {
        CollisionMesh& rock = scene.hulls.emplace_back();
        for (int i = 0; i < points; ++i) rock.vertices.push_back(random.direction() * vec3(0.75F, 0.6F, 0.65F));
    }
    for (std::size_t i = 0; i < scene.pieces.size(); ++i) {
        if (scene.pieces[i].mass == 0) continue;
        scene.pieces[i].collider = {Shape::hull};
        scene.pieces[i].hull = i % scene.hulls.size();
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

Scene ragdoll_scene() {
    Scene scene = rolling_ground(60, 1.5F);
    const std::vector<Limb> limbs = human_limbs();
    scene.limbs = limbs.size();
    Random random(7);
    for (int i = 0; i < 200; ++i) {
        const vec3 middle = vec3(ivec3(i % 10, i / 100, i / 10 % 10)) * 2.5F + vec3(19, 3, 19);
        const vec3 axis = random.direction();
        const quat rotation = math::angle_axis(random.uniform(0, 6), axis);
        add_ragdoll(scene, limbs, middle - rotation * vec3(0, 1, 0), rotation, random.direction());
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
