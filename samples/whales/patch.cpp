#include "whales/patch.hpp"

#include <shoal/math.hpp>

#include <algorithm>

namespace whales {

using namespace shoal;

void add_patch(Mesh& mesh, ivec2 steps, FunctionRef<Vertex(float u, float v)> at, bool flipped) {
    constexpr float nudge = 0.004F;
    const auto row = static_cast<std::uint32_t>(steps.x + 1);
    for (int j = 0; j <= steps.y; ++j) {
        for (int i = 0; i <= steps.x; ++i) {
            const vec2 share = vec2(i, j) / vec2(steps);
            Vertex vertex = at(share.x, share.y);
            // The normal is sampled just inside the edge, where the sheet may come to a point.
            const vec2 in = glm::clamp(share, 2 * nudge, 1 - 2 * nudge);
            const vec3 along_u = at(in.x + nudge, in.y).position - at(in.x - nudge, in.y).position;
            const vec3 along_v = at(in.x, in.y + nudge).position - at(in.x, in.y - nudge).position;
            vertex.normal = math::normalize_or(glm::cross(along_u, along_v), {0, 1, 0}) * (flipped ? -1.0F : 1.0F);
            const auto a = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back(vertex);
            if (i == steps.x || j == steps.y) continue;
            const std::uint32_t b = a + (flipped ? row : 1);
            const std::uint32_t c = a + (flipped ? 1 : row);
            mesh.indices.insert(mesh.indices.end(), {a, b, a + row + 1, a, a + row + 1, c});
        }
    }
}

vec4 curve_through(std::span<const vec4> points, float share) {
    const auto last = static_cast<int>(points.size()) - 1;
    const int piece = std::min(static_cast<int>(share * static_cast<float>(last)), last - 1);
    const float t = share * static_cast<float>(last) - static_cast<float>(piece);
    const auto point = [&](int offset) { return points[std::clamp(piece + offset, 0, last)]; };
    const vec4 step = point(1) - point(0);
    const vec4 leaving = (point(1) - point(-1)) / 2.0F;
    const vec4 arriving = (point(2) - point(0)) / 2.0F;
    return point(0) +
           t * (leaving + t * (3.0F * step - 2.0F * leaving - arriving + t * (leaving + arriving - 2.0F * step)));
}

}  // namespace whales
