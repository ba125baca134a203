#include "physics/shapes/triangle_mesh.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/math/rotation.hpp>

#include <numeric>
#include <tuple>

namespace shoal::detail {
namespace {

vec3 area_vector(const mat3& corners) { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]); }

Bounds box_around(const mat3& corners) {
    return {glm::min(glm::min(corners[0], corners[1]), corners[2]),
            glm::max(glm::max(corners[0], corners[1]), corners[2])};
}

/// Whether a triangle is wide enough to use. The normal of a thinner one is mostly rounding.
bool has_area(const mat3& corners) {
    const float longest =
        max_component({length_squared(corners[1] - corners[0]), length_squared(corners[2] - corners[1]),
                       length_squared(corners[0] - corners[2])});
    return longest > 1e-12F && glm::length(area_vector(corners)) > 1e-6F * longest;
}

/// Vertex welding: gives each vertex an id that all vertices at its position share, since exporters split them along
/// seams.
std::vector<std::uint32_t> weld_vertices(const std::vector<vec3>& vertices) {
    std::vector<std::uint32_t> order(vertices.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {},
                      [&](std::uint32_t i) { return std::tie(vertices[i].x, vertices[i].y, vertices[i].z); });
    std::vector<std::uint32_t> vertex_ids(vertices.size());
    for (std::uint32_t i = 1; i < order.size(); ++i) {
        vertex_ids[order[i]] = vertices[order[i]] == vertices[order[i - 1]] ? vertex_ids[order[i - 1]] : i;
    }
    return vertex_ids;
}

}  // namespace

TriangleMesh::TriangleMesh(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd) {
    for (std::uint32_t source_index = 0; source_index < source.indices.size() / 3; ++source_index) {
        const std::span at = std::span(source.indices).subspan(std::size_t{3} * source_index);
        const mat3 corners(source.vertices[at[0]], source.vertices[at[1]], source.vertices[at[2]]);
        bounds_ = bounds_.merged(box_around(corners));
        for (const auto word : std::bit_cast<std::array<std::uint32_t, 9>>(corners)) digest_ = mix_bits(digest_ + word);
        if (has_area(corners)) triangles_.push_back({corners, source_index, 0b111'111});
    }
    find_active_edges(source);
    sort_top_down(triangles_);
    std::vector<BvhEntry> boxes;
    boxes.reserve(triangles_.size());
    for (const Triangle& triangle : triangles_) {
        const Bounds box = box_around(triangle.corners);
        boxes.push_back({box.padded(1e-5F * max_component(box.sides()))});
    }
    tree_.build_in_order(boxes, jobs, simd);
}

// Splits the triangles top-down along their longest axis, as a k-d tree does, which on a surface gives tighter nodes
// than a Hilbert curve. Each cut falls on a power of two, so no BVH node straddles one.
void TriangleMesh::sort_top_down(std::span<Triangle> triangles) {
    if (triangles.size() <= Bvh::width) return;
    Bounds all = empty_bounds;
    for (const Triangle& triangle : triangles) all = all.merged(box_around(triangle.corners));
    int axis = 0;
    while (all.sides()[axis] < max_component(all.sides())) ++axis;
    const auto along = [axis](const Triangle& one) {
        return one.corners[0][axis] + one.corners[1][axis] + one.corners[2][axis];
    };
    const std::size_t cut = std::bit_floor(triangles.size() - 1);
    std::ranges::nth_element(triangles, triangles.begin() + static_cast<std::ptrdiff_t>(cut), {}, along);
    sort_top_down(triangles.first(cut));
    sort_top_down(triangles.subspan(cut));
}

inline WorldShape TriangleMesh::piece_of(const Triangle& triangle, const WorldShape& whole) {
    WorldShape piece = world_triangle(whole, triangle.corners);
    piece.active_edges = whole.is_mirrored()
                             ? static_cast<std::uint8_t>(triangle.active_edges >> 3 | (triangle.active_edges & 7) << 3)
                             : triangle.active_edges;
    return piece;
}

void TriangleMesh::each_in_box(const WorldShape& whole, const Bounds& box, Visit visit) const {
    tree_.each_overlap({local_box(whole, box)},
                       [&](std::uint32_t id) { visit(piece_of(triangles_[id], whole), triangles_[id].source_index); });
}

float TriangleMesh::test_entry(const WorldShape& whole, std::uint32_t id, Test test) const {
    return test(piece_of(triangles_[id], whole), triangles_[id].source_index);
}

void TriangleMesh::find_active_edges(const CollisionMesh& source) {
    const std::vector<std::uint32_t> vertex_ids = weld_vertices(source.vertices);
    std::vector<std::pair<IdPair, std::uint32_t>> edges;
    for (std::uint32_t edge = 0; edge < 3 * triangles_.size(); ++edge) {
        const std::span at = std::span(source.indices).subspan(std::size_t{3} * triangles_[edge / 3].source_index);
        edges.emplace_back(pair_of(vertex_ids[at[edge % 3]], vertex_ids[at[(edge + 1) % 3]]), edge);
    }
    std::ranges::sort(edges);

    const auto compare = [&](std::uint32_t edge, std::uint32_t other) {
        const mat3& own = triangles_[edge / 3].corners;
        const vec3 from = own[static_cast<int>(edge % 3)];
        const unsigned internal =
            internal_sides(math::normalize_or(area_vector(own), vec3(0)), own[static_cast<int>((edge + 1) % 3)] - from,
                           triangles_[other / 3].corners[static_cast<int>((other + 2) % 3)] - from);
        triangles_[edge / 3].active_edges &= static_cast<std::uint8_t>(~(internal << edge % 3));
    };
    constexpr std::size_t max_triangles_at_edge = 4;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const std::size_t end = std::min(edges.size(), i + max_triangles_at_edge);
        for (std::size_t j = i + 1; j < end && edges[j].first == edges[i].first; ++j) {
            compare(edges[i].second, edges[j].second);
            compare(edges[j].second, edges[i].second);
        }
    }
}

}  // namespace shoal::detail
