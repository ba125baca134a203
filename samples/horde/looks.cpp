#include "looks.hpp"

#include <shoal/assets.hpp>
#include <shoal/physics/convex_hull.hpp>

#include "players.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr unsigned char character_bytes[] = {
#include "character.glb.inc"
};

constexpr std::string_view noise_glsl =
#include "shaders/noise.glsl.inc"
    ;

constexpr std::pair<std::string_view, std::string_view> shader_texts[] = {{
                                                                              "horde.crate",
#include "shaders/crate.glsl.inc"
                                                                          },
                                                                          {
                                                                              "horde.enemy",
#include "shaders/enemy.glsl.inc"
                                                                          },
                                                                          {
                                                                              "horde.glow",
#include "shaders/glow.glsl.inc"
                                                                          },
                                                                          {
                                                                              "horde.ground",
#include "shaders/ground.glsl.inc"
                                                                          },
                                                                          {
                                                                              "horde.player",
#include "shaders/player.glsl.inc"
                                                                          },
                                                                          {
                                                                              "horde.stone",
#include "shaders/stone.glsl.inc"
                                                                          },
                                                                          {
                                                                              "horde.wood",
#include "shaders/wood.glsl.inc"
                                                                          }};

Mesh faceted(const CollisionMesh& corners) {
    const CollisionMesh hull = ConvexHull::of(corners.vertices)->mesh();
    Mesh mesh;
    const auto corner = [&](std::size_t index) { return hull.vertices[hull.indices[index]]; };
    for (std::size_t i = 0; i < hull.indices.size(); i += 3)
        mesh.add_triangle(corner(i), corner(i + 1), corner(i + 2), vec3(1));
    return mesh;
}

/// A primitive, as a part of a model.
struct ModelPart {
    Mesh mesh;
    vec3 size;
    vec3 place{0};
};

Mesh assemble(std::initializer_list<ModelPart> parts) {
    Mesh whole;
    for (const ModelPart& part : parts) {
        const auto first = static_cast<std::uint32_t>(whole.vertices.size());
        for (const std::uint32_t index : part.mesh.indices) whole.indices.push_back(first + index);
        for (Vertex vertex : part.mesh.vertices) {
            vertex.position = vertex.position * part.size + part.place;
            vertex.normal = glm::normalize(vertex.normal / part.size);
            whole.vertices.push_back(vertex);
        }
    }
    return whole;
}

Mesh barrel_mesh(vec3 color) {
    const Mesh hoop = Mesh::cylinder({0.17F, 0.16F, 0.16F}, 12);
    return assemble({{Mesh::cylinder(color, 12), {0.9F, 1, 0.9F}},
                     {Mesh::cylinder(color * 1.1F, 12), {1, 0.5F, 1}},
                     {hoop, {1.02F, 0.07F, 1.02F}, {0, 0.27F, 0}},
                     {hoop, {1.02F, 0.07F, 1.02F}, {0, -0.27F, 0}}});
}

/// A flat ring, just over the feet of a player whose Position is the origin.
Mesh ring_mesh() {
    constexpr int sides = 24;
    const auto corner = [](int index, float radius) {
        const vec3 out = math::direction_of(2 * math::pi * static_cast<float>(index) / sides, 0);
        return feet_of(out * radius) + vec3(0, 0.03F, 0);
    };
    Mesh ring;
    for (int i = 0; i < sides; ++i) {
        ring.add_triangle(corner(i, 0.42F), corner(i, ring_radius), corner(i + 1, ring_radius), vec3(1));
        ring.add_triangle(corner(i, 0.42F), corner(i + 1, ring_radius), corner(i + 1, 0.42F), vec3(1));
    }
    return ring;
}

void add_props(Assets& assets) {
    const Mesh iron = Mesh::cube({0.16F, 0.17F, 0.2F});
    const Mesh timber = Mesh::cube({0.42F, 0.26F, 0.14F});
    assets.add("horde.barrel", barrel_mesh({0.5F, 0.34F, 0.19F}));
    assets.add("horde.powder", barrel_mesh({0.82F, 0.14F, 0.09F}));
    assets.add("horde.rifle", assemble({{timber, {0.07F, 0.13F, 0.5F}, {0, -0.03F, -0.1F}},
                                        {iron, {0.09F, 0.1F, 0.35F}, {0, 0.02F, 0.15F}},
                                        {iron, {0.05F, 0.2F, 0.09F}, {0, -0.11F, 0.15F}},
                                        {iron, {0.04F, 0.04F, 0.4F}, {0, 0.03F, 0.5F}}}));

    const ModelPart stock{timber, {0.07F, 0.13F, 0.5F}, {0, -0.03F, -0.1F}};
    assets.add("horde.shotgun", assemble({stock,
                                          {iron, {0.14F, 0.07F, 0.55F}, {0, 0.04F, 0.38F}},
                                          {timber, {0.12F, 0.08F, 0.25F}, {0, -0.03F, 0.36F}}}));
    assets.add("horde.flamer", assemble({stock,
                                         {Mesh::sphere({0.8F, 0.2F, 0.1F}, 8), {0.22F, 0.22F, 0.36F}, {0, -0.1F, 0.2F}},
                                         {iron, {0.07F, 0.07F, 0.55F}, {0, 0.03F, 0.4F}},
                                         {iron, {0.13F, 0.13F, 0.08F}, {0, 0.03F, 0.68F}}}));
    assets.add("horde.lance", assemble({stock,
                                        {Mesh::cube({0.5F, 0.9F, 1}), {0.04F, 0.04F, 0.9F}, {0, 0.03F, 0.5F}},
                                        {iron, {0.16F, 0.16F, 0.05F}, {0, 0.03F, 0.3F}},
                                        {iron, {0.12F, 0.12F, 0.05F}, {0, 0.03F, 0.5F}}}));

    const Mesh brass = Mesh::cylinder(item_colors[0], 8);
    const vec3 round(0.12F, 0.36F, 0.12F);
    assets.add("horde.bullets", assemble({{Mesh::cube({0.3F, 0.33F, 0.2F}), {0.56F, 0.24F, 0.26F}, {0, -0.1F, 0}},
                                          {brass, round, {-0.17F, 0.1F, 0}},
                                          {brass, round, {0, 0.1F, 0}},
                                          {brass, round, {0.17F, 0.1F, 0}}}));
    assets.add("horde.grenades", assemble({{Mesh::sphere(item_colors[1], 10), vec3(0.4F)},
                                           {iron, {0.12F, 0.14F, 0.12F}, {0, 0.23F, 0}}}));
    const Mesh cross = Mesh::cube({0.9F, 0.15F, 0.2F});
    assets.add("horde.medkits", assemble({{Mesh::cube(vec3(1)), {0.55F, 0.42F, 0.2F}},
                                          {cross, {0.32F, 0.1F, 0.22F}},
                                          {cross, {0.1F, 0.32F, 0.22F}}}));
}

}  // namespace

void add_assets(Assets& assets) {
    for (const auto& [name, text] : shader_texts)
        assets.add(std::string(name), Shader{std::string(noise_glsl).append(text)});
    assets.add("horde.character", *parse_model(character_glb(), "character.glb"));
    assets.add("horde.ring", ring_mesh(), Levels::none);
    add_props(assets);
}

std::string_view character_glb() { return {reinterpret_cast<const char*>(character_bytes), sizeof character_bytes}; }

Playback gait(float speed) {
    enum : std::uint8_t { idle, walk, run };
    if (!(std::abs(speed) > 0.3F)) return {.clip = idle};
    if (std::abs(speed) < 2.2F) return {.clip = walk, .speed = speed / walking_speed};
    return {.clip = run, .speed = std::clamp(speed / running_speed, -1.5F, 1.5F)};
}

Mesh rock_mesh(std::uint32_t kind) {
    Random random(kind);
    CollisionMesh corners;
    for (int i = 0; i < 18; ++i) corners.vertices.push_back(glm::clamp(random.direction() * 0.65F, -0.5F, 0.5F));
    return faceted(corners);
}

Mesh wedge_mesh() {
    CollisionMesh corners;
    for (const float x : {-0.5F, 0.5F})
        corners.vertices.insert(corners.vertices.end(), {{x, -0.5F, 0.5F}, {x, -0.5F, -0.5F}, {x, 0.5F, -0.5F}});
    return faceted(corners);
}

Mesh fir_mesh() {
    const Mesh needles = Mesh::cone({0.13F, 0.25F, 0.16F}, 7);
    return assemble({{Mesh::cube({0.42F, 0.26F, 0.14F}), {0.06F, 0.2F, 0.06F}, {0, 0.1F, 0}},
                     {needles, {0.55F, 0.5F, 0.55F}, {0, 0.4F, 0}},
                     {needles, {0.4F, 0.5F, 0.4F}, {0, 0.7F, 0}}});
}

namespace look {

Look stone(std::string model) { return {.model = std::move(model), .shader = "horde.stone", .shine = 0}; }

Look wood(std::string model) { return {.model = std::move(model), .shader = "horde.wood", .shine = 0}; }

Look plain(std::string model, vec3 color) { return {.model = std::move(model), .color = vec4(color, 1), .shine = 0}; }

Look player(std::uint32_t seat) {
    return {.model = "horde.character", .color = vec4(seat_colors[seat], 1), .shader = "horde.player"};
}

Look marker(std::uint32_t seat) {
    return {.model = "horde.ring", .color = vec4(seat_colors[seat], 0.5F), .lit = false};
}

Look enemy() { return {.model = "horde.character", .shader = "horde.enemy", .shine = 0, .margin = 0.3F}; }

}  // namespace look
}  // namespace horde
