#include "whales/creatures.hpp"

#include <shoal/math.hpp>

#include "whales/patch.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr vec3 slate(0.25F, 0.29F, 0.36F);
constexpr vec3 ivory(0.93F, 0.94F, 0.92F);
constexpr vec3 baleen(0.42F, 0.34F, 0.27F);
constexpr vec3 tongue(0.72F, 0.36F, 0.38F);

/// The parts of a whale's mesh, numbered as in whale.glsl.
enum class Part : std::uint8_t { back, belly, gullet, flipper };

vec2 marked(Part part, float around = 0) { return {around, static_cast<float>(part)}; }

/// Slices from the nose to the tail: z, half the width, the height above the line of the mouth, and the depth below it.
constexpr vec4 whale_slices[] = {{5.5F, 0, 0, 0},
                                 {5.3F, 0.36F, 0.13F, 0.3F},
                                 {4.5F, 0.74F, 0.3F, 0.72F},
                                 {3.2F, 1.08F, 0.62F, 1.1F},
                                 {1.7F, 1.3F, 0.98F, 1.4F},
                                 {0.2F, 1.28F, 1.12F, 1.42F},
                                 {-1.3F, 0.98F, 1.08F, 1.1F},
                                 {-2.7F, 0.52F, 0.72F, 0.66F},
                                 {-3.9F, 0.23F, 0.38F, 0.36F},
                                 {-4.7F, 0.16F, 0.13F, 0.13F},
                                 {-5.1F, 0, 0, 0}};
constexpr float mouth_line = 0.2F;

/// A point on the whale's skin. `around` leads from the left corner of the mouth to the right, over the back or under
/// the belly.
vec3 on_skin(float along, float around, bool above) {
    const vec4 slice = curve_through(whale_slices, along);
    const float rise = math::sin(math::pi * around);
    return {slice.y * math::cos(math::pi * around), mouth_line + (above ? slice.z : -slice.w) * rise, slice.x};
}

void add_hull(Mesh& mesh) {
    add_patch(mesh, {30, 10}, [](float u, float v) {
        return Vertex{.position = on_skin(u, v, true), .color = slate, .uv = marked(Part::back)};
    });
    add_patch(
        mesh, {30, 14},
        [](float u, float v) {
            const float ragged = 0.1F * math::sin(53 * u) * math::sin(31 * u + 9 * v);
            const float pale =
                glm::smoothstep(0.45F, 0.75F, math::sin(math::pi * v) + ragged - 1.6F * std::max(u - 0.5F, 0.0F));
            return Vertex{
                .position = on_skin(u, v, false), .color = glm::mix(slate, ivory, pale), .uv = marked(Part::belly, v)};
        },
        true);

    // The roof and the floor of the mouth.
    for (const bool roof : {true, false}) {
        add_patch(
            mesh, {12, 6},
            [&](float u, float v) {
                vec3 position = on_skin(0.4F * u, v, roof);
                position.y = glm::mix(mouth_line, position.y, 0.5F * (1 - u * u * u * u));
                const vec3 color = (roof ? baleen : tongue) * (1 - 0.8F * u * u);
                return Vertex{.position = position, .color = color, .uv = marked(roof ? Part::back : Part::gullet, v)};
            },
            roof);
    }
}

void add_bump(Mesh& mesh, vec3 place, float size, vec3 color) {
    const Mesh ball = Mesh::sphere(color, 5);
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vertex& vertex : ball.vertices)
        mesh.vertices.push_back({place + size * vertex.position, vertex.normal, color, 1, marked(Part::back)});
    for (const std::uint32_t index : ball.indices) mesh.indices.push_back(first + index);
}

/// A flat limb with a rounded section.
struct Fin {
    /// The fin's sections from root to tip: the middle of a section, and half its length along z.
    std::span<const vec4> sections;
    vec3 thickness;
    vec3 top;
    vec3 underside;
    Part part = Part::back;
    /// How knobbly the fin's leading edge is.
    float scallops = 0;
};

void add_fin(Mesh& mesh, const Fin& fin, float side) {
    add_patch(
        mesh, {18, 8},
        [&](float u, float v) {
            const vec4 section = curve_through(fin.sections, u);
            const vec2 round(math::cos(2 * math::pi * v), math::sin(2 * math::pi * v));
            const float chord = section.w * (1 + fin.scallops * std::max(round.x, 0.0F) * math::cos(18 * math::pi * u));
            const vec3 position = vec3(section) + vec3(0, 0, chord * round.x) + fin.thickness * (section.w * round.y);
            const vec3 color = glm::mix(fin.underside, glm::mix(slate, fin.top, glm::smoothstep(0.1F, 0.45F, u)),
                                        round.y > 0.1F ? 1.0F : 0.0F);
            return Vertex{.position = position * vec3(side, 1, 1), .color = color, .uv = marked(fin.part, u)};
        },
        side < 0);
}

constexpr vec4 flipper[] = {{0.9F, -0.45F, 1.9F, 0.36F}, {1.7F, -0.7F, 1.7F, 0.5F}, {2.6F, -0.95F, 1.35F, 0.42F},
                            {3.4F, -1.1F, 0.8F, 0.33F},  {4, -1.15F, 0.2F, 0.2F},   {4.2F, -1.15F, -0.15F, 0}};
constexpr vec4 fluke[] = {{0, 0.2F, -4.85F, 0.42F},
                          {0.45F, 0.2F, -5.05F, 0.58F},
                          {1.15F, 0.22F, -5.25F, 0.43F},
                          {1.7F, 0.27F, -5.5F, 0.22F},
                          {2, 0.33F, -5.9F, 0}};
constexpr vec4 dorsal_fin[] = {
    {0, 1, -1.3F, 0.9F}, {0, 1.35F, -1.5F, 0.42F}, {0, 1.55F, -1.75F, 0.17F}, {0, 1.63F, -2, 0}};

constexpr vec4 herring_slices[] = {{0.5F, 0, 0, 0},
                                   {0.3F, 0.05F, 0.08F, 0},
                                   {0, 0.06F, 0.105F, 0},
                                   {-0.22F, 0.03F, 0.055F, 0},
                                   {-0.38F, 0, 0.012F, 0}};

}  // namespace

Mesh humpback_mesh() {
    Mesh mesh;
    add_hull(mesh);
    add_fin(mesh, {dorsal_fin, {-0.3F, 0, 0}, slate, slate}, 1);
    for (const float side : {1.0F, -1.0F}) {
        add_fin(mesh, {flipper, {0, 0.22F, 0}, ivory, ivory, Part::flipper, 0.16F}, side);
        add_fin(mesh, {fluke, {0, 0.2F, 0}, slate, ivory}, side);
        add_bump(mesh, on_skin(0.335F, 0.5F + 0.46F * side, true), 0.17F, vec3(0.02F));
        for (const float along : {0.11F, 0.16F, 0.2F, 0.24F, 0.275F}) {
            add_bump(mesh, on_skin(along, 0.5F + 0.3F * side, true), 0.16F, 1.5F * slate);
            if (side > 0) add_bump(mesh, on_skin(along + 0.015F, 0.5F, true), 0.17F, 1.5F * slate);
        }
    }
    return mesh;
}

Mesh herring_mesh(bool close) {
    constexpr vec3 silver(0.95F, 0.97F, 1);
    constexpr vec3 indigo(0.12F, 0.3F, 0.45F);
    Mesh mesh;
    add_patch(mesh, close ? ivec2(6, 6) : ivec2(2, 3), [&](float u, float v) {
        const vec4 slice = curve_through(herring_slices, u);
        const vec2 round(-math::sin(2 * math::pi * v), math::cos(2 * math::pi * v));
        return Vertex{.position = {vec2(slice.y, slice.z) * round * (close ? 1.0F : 1.35F), slice.x},
                      .color = glm::mix(silver, indigo, glm::smoothstep(0.2F, 0.9F, round.y))};
    });
    const auto add_thin_fin = [&](vec3 a, vec3 b, vec3 c) {
        mesh.add_triangle(a, b, c, glm::mix(silver, indigo, 0.5F));
        mesh.add_triangle(a, c, b, glm::mix(silver, indigo, 0.5F));
    };
    if (!close) {
        add_thin_fin({0, 0, -0.28F}, {0, 0.12F, -0.5F}, {0, -0.12F, -0.5F});
        return mesh;
    }
    for (const float side : {1.0F, -1.0F}) add_thin_fin({0, 0, -0.3F}, {0, 0.13F * side, -0.52F}, {0, 0, -0.42F});
    for (const float side : {1.0F, -1.0F}) {
        const vec3 eye(0.036F * side, 0.012F, 0.375F);
        const vec3 along = side * vec3(-0.006F * side, 0, 0.02F);
        for (const float up : {0.02F, -0.02F})
            mesh.add_triangle(eye + along * (50 * up), eye - along * (50 * up), eye + vec3(0, up, 0), vec3(0.03F));
    }
    add_thin_fin({0, 0.09F, 0.1F}, {0, 0.17F, -0.02F}, {0, 0.08F, -0.1F});
    return mesh;
}

}  // namespace whales
