#include <shoal/assets/mesh.hpp>

#include <shoal/core/check.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

#include <span>

namespace shoal {
namespace {

/// Adds a quad. `right` and `up` are as seen from outside, and reach from the centre to the edges.
void add_square(Mesh& mesh, vec3 center, vec3 right, vec3 up, vec3 color) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const vec3 normal = glm::normalize(glm::cross(right, up));
    for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, 1)}) {
        mesh.vertices.push_back(
            {center + corner.x * right + corner.y * up, normal, color, 1, vec2(1 + corner.x, 1 - corner.y) / 2.0F});
    }
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(first + corner);
}

/// A point of a profile for `lathe`, with x away from the axis. Two points in one place make a sharp edge.
struct OutlinePoint {
    vec2 place;
    vec2 normal;
};

void require_sides(int sides) {
    SHOAL_REQUIRE(sides >= 3 && sides <= 1024, "a round mesh needs from 3 to 1024 sides, not ", sides);
}

/// Makes a surface of revolution: turns an outline, given from its top down, about the y axis.
Mesh lathe(std::span<const OutlinePoint> outline, int sides, vec3 color) {
    require_sides(sides);
    Mesh mesh;
    const float top = outline.front().place.y;
    const float height = top - outline.back().place.y;
    for (const OutlinePoint& point : outline) {
        for (int side = 0; side <= sides; ++side) {
            // The seam has its vertices twice, for the texture, but in the very same places.
            const float angle = 2 * math::pi * static_cast<float>(side % sides) / static_cast<float>(sides);
            const auto turned = [&](vec2 flat) {
                return vec3(flat.x * math::sin(angle), flat.y, flat.x * math::cos(angle));
            };
            const vec2 uv(static_cast<float>(side) / static_cast<float>(sides), (top - point.place.y) / height);
            mesh.vertices.push_back({turned(point.place), turned(point.normal), color, 1, uv});
        }
    }

    const auto ring = static_cast<std::uint32_t>(sides + 1);
    for (std::uint32_t row = 0; row + 1 < outline.size(); ++row) {
        const vec2 above = outline[row].place;
        const vec2 below = outline[row + 1].place;
        for (std::uint32_t i = row * ring; i + 1 < (row + 1) * ring && above != below; ++i) {
            if (below.x > 0) mesh.indices.insert(mesh.indices.end(), {i, i + ring, i + ring + 1});
            if (above.x > 0) mesh.indices.insert(mesh.indices.end(), {i, i + ring + 1, i + 1});
        }
    }
    return mesh;
}

/// Two hemispheres, `gap` apart: a sphere or a capsule.
Mesh rounded(float gap, int sides, vec3 color) {
    require_sides(sides);
    const int steps = (sides + 3) / 4;
    std::vector<OutlinePoint> outline;
    for (int step = 0; step <= steps; ++step) {
        const float angle = math::pi / 2 * static_cast<float>(step) / static_cast<float>(steps);
        const vec2 normal = step == steps ? vec2(1, 0) : vec2(math::sin(angle), math::cos(angle));
        outline.push_back({(normal + vec2(0, gap)) / 2.0F, normal});
    }
    for (int step = gap > 0 ? steps : steps - 1; step >= 0; --step)
        outline.push_back({outline[step].place * vec2(1, -1), outline[step].normal * vec2(1, -1)});
    return lathe(outline, sides, color);
}

}  // namespace

Mesh Mesh::cube(vec3 color) {
    Mesh mesh;
    for (const vec3 out :
         {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 1, 0), vec3(0, -1, 0), vec3(0, 0, 1), vec3(0, 0, -1)}) {
        const vec3 up = out.y == 0 ? vec3(0, 1, 0) : vec3(0, 0, -out.y);
        add_square(mesh, out / 2.0F, glm::cross(up, out) / 2.0F, up / 2.0F, color);
    }
    return mesh;
}

Mesh Mesh::plane(vec3 color) {
    Mesh mesh;
    add_square(mesh, vec3(0), {0.5F, 0, 0}, {0, 0, -0.5F}, color);
    return mesh;
}

Mesh Mesh::sphere(vec3 color, int sides) { return rounded(0, sides, color); }

Mesh Mesh::capsule(vec3 color, int sides) { return rounded(1, sides, color); }

Mesh Mesh::cylinder(vec3 color, int sides) {
    const OutlinePoint outline[] = {{{0, 0.5F}, {0, 1}},     {{0.5F, 0.5F}, {0, 1}},   {{0.5F, 0.5F}, {1, 0}},
                                    {{0.5F, -0.5F}, {1, 0}}, {{0.5F, -0.5F}, {0, -1}}, {{0, -0.5F}, {0, -1}}};
    return lathe(outline, sides, color);
}

Mesh Mesh::cone(vec3 color, int sides) {
    const vec2 slope = glm::normalize(vec2(2, 1));
    const OutlinePoint outline[] = {
        {{0, 0.5F}, slope}, {{0.5F, -0.5F}, slope}, {{0.5F, -0.5F}, {0, -1}}, {{0, -0.5F}, {0, -1}}};
    return lathe(outline, sides, color);
}

void Mesh::add_triangle(vec3 a, vec3 b, vec3 c, vec3 color) {
    const vec3 normal = math::normalize_or(glm::cross(b - a, c - a), {0, 1, 0});
    for (const vec3 corner : {a, b, c}) {
        indices.push_back(static_cast<std::uint32_t>(vertices.size()));
        vertices.push_back({corner, normal, color});
    }
}

Bounds Mesh::bounds() const {
    Bounds box;
    for (const Vertex& vertex : vertices) box.include(vertex.position);
    return box;
}

}  // namespace shoal
