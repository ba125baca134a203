#include "boids/fish_look.hpp"

#include <shoal/math.hpp>

#include <span>

namespace boids {
namespace {

using namespace shoal;

constexpr vec3 back_color(0.16F, 0.5F, 0.85F);
constexpr vec3 flank_color(0.92F, 0.96F, 1.0F);
constexpr vec3 fin_color(1.0F, 0.78F, 0.2F);
constexpr float width_to_height = 0.55F;

/// A slice through the body, from nose to tail.
struct Rib {
    float z;
    float height;
};

constexpr Rib close_ribs[] = {{0.46F, 0.045F}, {0.36F, 0.1F},    {0.2F, 0.14F},
                              {0.02F, 0.135F}, {-0.16F, 0.085F}, {-0.3F, 0.03F}};
constexpr Rib distant_ribs[] = {{0.15F, 0.16F}};

void add_body(Mesh& mesh, std::span<const Rib> ribs, std::uint32_t sides) {
    constexpr Rib nose{0.5F, 0};
    constexpr Rib tail{-0.38F, 0};
    mesh.vertices.push_back({{0, 0, nose.z}, {0, 0, 1}, flank_color});
    mesh.vertices.push_back({{0, 0, tail.z}, {0, 0.7F, -0.7F}, back_color});
    for (std::size_t i = 0; i < ribs.size(); ++i) {
        const Rib before = i == 0 ? nose : ribs[i - 1];
        const Rib after = i + 1 == ribs.size() ? tail : ribs[i + 1];
        const float taper = (after.height - before.height) / (before.z - after.z);
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = 2 * math::pi * static_cast<float>(side) / static_cast<float>(sides);
            const vec2 out(-math::sin(angle), math::cos(angle));
            mesh.vertices.push_back({{ribs[i].height * out * vec2(width_to_height, 1), ribs[i].z},
                                     glm::normalize(vec3(out / vec2(width_to_height, 1), taper)),
                                     glm::mix(flank_color, back_color, glm::smoothstep(0.1F, 0.9F, out.y))});
        }
    }

    const auto last = static_cast<std::uint32_t>(ribs.size() - 1);
    const auto at = [&](std::uint32_t rib, std::uint32_t side) { return 2 + rib * sides + side % sides; };
    for (std::uint32_t side = 0; side < sides; ++side) {
        mesh.indices.insert(mesh.indices.end(),
                            {0, at(0, side), at(0, side + 1), 1, at(last, side + 1), at(last, side)});
        for (std::uint32_t rib = 0; rib < last; ++rib) {
            mesh.indices.insert(mesh.indices.end(), {at(rib, side), at(rib + 1, side), at(rib + 1, side + 1),
                                                     at(rib, side), at(rib + 1, side + 1), at(rib, side + 1)});
        }
    }
}

/// Adds a fin. It is thin enough for light to shine through, so both faces share corners that are lit as if from above.
void add_fin(Mesh& mesh, vec3 a, vec3 b, vec3 c) {
    const auto i = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const vec3 corner : {a, b, c}) mesh.vertices.push_back({corner, {0, 1, 0}, fin_color});
    mesh.indices.insert(mesh.indices.end(), {i, i + 1, i + 2, i, i + 2, i + 1});
}

void add_eye(Mesh& mesh, float side) {
    const vec3 center(side * 0.056F, 0.025F, 0.365F);
    const vec3 up(-side * 0.003F, 0.02F, 0);
    const vec3 ahead = side * vec3(-side * 0.004F, 0, 0.02F);
    const vec3 rim[] = {up, ahead, -up, -ahead, up};
    for (int i = 0; i < 4; ++i) {
        mesh.add_triangle(center + vec3(side * 0.006F, 0, 0), center + rim[i], center + rim[i + 1], vec3(0.03F));
    }
}

Mesh distant_fish() {
    Mesh mesh;
    add_body(mesh, distant_ribs, 4);
    add_fin(mesh, {0, 0, -0.25F}, {0, 0.15F, -0.5F}, {0, -0.15F, -0.5F});
    return mesh;
}

Mesh close_fish() {
    Mesh mesh;
    add_body(mesh, close_ribs, 8);
    add_fin(mesh, {0, 0.13F, 0.18F}, {0, 0.22F, -0.02F}, {0, 0.09F, -0.12F});
    for (const float side : {-1.0F, 1.0F}) {
        add_fin(mesh, {0, 0, -0.26F}, {0, side * 0.17F, -0.52F}, {0, 0, -0.41F});
        add_fin(mesh, {side * 0.065F, -0.03F, 0.24F}, {side * 0.15F, -0.09F, 0.08F}, {side * 0.07F, -0.03F, 0.14F});
        add_eye(mesh, side);
    }
    return mesh;
}

/// The swimming shader: a wave runs down the body and grows towards the tail. A fish's position sets its phase.
constexpr const char* swim_glsl = R"(
void shape(inout Vertex vertex) {
    float aft = 0.5 - vertex.position.z;
    float beat = 16.0 * time + dot(vertex.origin, vec3(1.1, 0.9, 1.3));
    vertex.position.x += 0.14 * aft * aft * sin(beat - 5.0 * aft);
}
)";

}  // namespace

void add_fish_assets(Assets& assets) {
    assets.add("boids.fish", close_fish(), {{distant_fish(), 20}});
    assets.add("boids.swim", Shader{swim_glsl});
}

Look fish_look() {
    return {.model = "boids.fish", .shader = "boids.swim", .shine = 0.3F, .casts_shadow = false, .margin = 0.15F};
}

}  // namespace boids
