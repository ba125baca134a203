#include "navigation/mesh/mesh.hpp"

#include <shoal/container/detail/bytes.hpp>
#include <shoal/core/hash.hpp>

#include <numeric>

namespace shoal::detail::nav {

Mesh::Mesh(Outline source) : outline(std::move(source)) {
    check_sizes();
    square_starts.resize(static_cast<std::size_t>(squares.x) * squares.y + 1);
    std::vector<ivec2> ring;
    int last_square = 0;
    for (const Outline::Face& face : outline.faces) {
        const auto require = [&](bool holds, const char* otherwise) {
            if (!holds) refuse({"polygon ", polygons.size(), " ", otherwise});
        };
        outline.ring_of(face.vertices, ring);
        require(ring.size() <= max_corners && is_convex(ring), "is not convex");
        require(is_within(face.height, -max_extent, max_extent), "has a height that is out of range");
        const ivec2 square = ivec2(centroid(ring)) / outline.square;
        for (const ivec2 point : ring) {
            const ivec2 inside = point - square * outline.square;
            require(std::min(inside.x, inside.y) >= 0 && std::max(inside.x, inside.y) <= outline.square,
                    "leaves its square of the grid");
        }
        const int index = square.y * squares.x + square.x;
        require(index >= std::exchange(last_square, index), "is out of order");
        require(++square_starts[index + 1] <= max_polygons_in_square, "is one too many for its square of the grid");
        add_polygon(face, ring);
    }
    std::partial_sum(square_starts.begin(), square_starts.end(), square_starts.begin());
    connect_edges();
    narrow_gates();
    digest = std::max<std::uint64_t>(Hasher().add(encode(outline)).value(), 1);
}

void Mesh::check_sizes() {
    if (outline.faces.empty()) refuse({"it has no polygon"});
    if (outline.faces.size() > NavMesh::max_polygons)
        refuse({"it has ", outline.faces.size(), " polygons, which is more than the limit of ", NavMesh::max_polygons});
    square_size = outline.unit * static_cast<float>(outline.square);
    if (!is_within(outline.agent_radius, 0, 100) || !is_within(outline.agent_height, 0.01F, 100) ||
        !is_within(outline.max_step, 0, 100) || !is_within(outline.unit, 1e-5F, 1) ||
        !is_within(square_size, 0.01F, 1000))
        ByteReader::malformed("a size is out of range");

    ivec2 highest(0);
    for (const Outline::Vertex& vertex : outline.vertices) {
        if (!is_within(at_height(outline.to_world(vertex.at), vertex.height), max_extent))
            refuse({"a vertex is not within ", max_extent, " m of the origin"});
        highest = glm::max(highest, vertex.at);
    }
    squares = highest / outline.square + 1;
    if (static_cast<std::uint64_t>(squares.x) * squares.y > max_squares)
        refuse(
            {"its grid has ", squares.x, " by ", squares.y, " squares, which is more than the limit of ", max_squares});
}

void Mesh::add_polygon(const Outline::Face& face, std::span<const ivec2> ring) {
    Polygon polygon{.center = outline.to_world(centroid(ring)),
                    .height = face.height,
                    .area = static_cast<float>(doubled_area(ring)) * outline.unit * outline.unit / 2,
                    .inner_half = INFINITY,
                    .first_edge = static_cast<std::uint32_t>(edges.size()),
                    .edge_count = static_cast<std::uint32_t>(ring.size()),
                    .is_level = true};
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const ivec2 next = ring[(i + 1) % ring.size()];
        // The normal comes from the lattice, since the ends of a short edge may round to one float.
        const glm::dvec2 along = glm::normalize(glm::dvec2(next - ring[i]));
        edges.push_back({outline.to_world(ring[i]), outline.to_world(next), vec2(along.y, -along.x), none, none});
        const vec2 slant = glm::abs(edges.back().normal);
        polygon.inner_half = std::min(polygon.inner_half, -edges.back().beyond(polygon.center) / (slant.x + slant.y));
        corner_heights.push_back(outline.vertices[face.vertices[i]].height);
        polygon.is_level = polygon.is_level && corner_heights.back() == face.height;
    }
    polygons.push_back(polygon);
}

void Mesh::connect_edges() {
    struct Half {
        std::uint64_t vertices;
        std::uint32_t edge;
        std::uint32_t polygon;
        bool ascends;
    };
    std::vector<Half> halves;
    for (std::uint32_t polygon = 0; polygon < size(); ++polygon) {
        const std::vector<std::uint32_t>& ring = outline.faces[polygon].vertices;
        for (std::uint32_t i = 0; i < ring.size(); ++i) {
            const auto [low, high] = std::minmax(ring[i], ring[(i + 1) % ring.size()]);
            halves.push_back(
                {std::uint64_t{low} << 32 | high, polygons[polygon].first_edge + i, polygon, low == ring[i]});
        }
    }
    std::ranges::sort(halves, {}, [](const Half& half) { return std::pair(half.vertices, half.edge); });
    for (std::size_t i = 1; i < halves.size(); ++i) {
        const Half& a = halves[i - 1];
        const Half& b = halves[i];
        if (a.vertices != b.vertices || a.ascends == b.ascends || edges[a.edge].twin != none) continue;
        edges[a.edge].neighbor = b.polygon;
        edges[a.edge].twin = b.edge;
        edges[b.edge].neighbor = a.polygon;
        edges[b.edge].twin = a.edge;
    }
}

void Mesh::narrow_gates() {
    constexpr float clearance = 0.1F;
    std::vector<std::uint32_t> starts;
    for (const Outline::Face& face : outline.faces)
        starts.insert(starts.end(), face.vertices.begin(), face.vertices.end());
    std::vector<bool> touches_wall(outline.vertices.size());
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        if (edges[edge].neighbor == none) touches_wall[starts[edge]] = true;
    }
    for (std::size_t index = 0; index < edges.size(); ++index) {
        Edge& edge = edges[index];
        if (edge.neighbor == none) continue;
        const vec2 inset =
            vec2(-edge.normal.y, edge.normal.x) * std::min(glm::distance(edge.start, edge.end) / 4, clearance);
        if (touches_wall[starts[index]]) edge.gate_start += inset;
        if (touches_wall[starts[edge.twin]]) edge.gate_end -= inset;
    }
}

float Mesh::fan_height(const Polygon& polygon, vec2 point) const {
    const vec2 offset = point - polygon.center;
    for (std::uint32_t edge = polygon.first_edge; edge < polygon.end_edge(); ++edge) {
        const vec2 a = edges[edge].start - polygon.center;
        const vec2 b = edges[edge].end - polygon.center;
        const float weight_a = cross(offset, b);
        const float weight_b = cross(a, offset);
        // Dividing by the weights where they exceed the triangle keeps a point outside it between its heights.
        const float whole = std::max(cross(a, b), weight_a + weight_b);
        if (weight_a < 0 || weight_b < 0 || !(whole > 0)) continue;
        return polygon.height + (weight_a * (corner_heights[edge] - polygon.height) +
                                 weight_b * (corner_heights[polygon.after(edge)] - polygon.height)) /
                                    whole;
    }
    return polygon.height;
}

Place Mesh::closest(std::uint32_t polygon, vec2 point) const {
    vec2 best = point;
    float best_distance = INFINITY;
    for (const Edge& edge : edges_of(polygon)) {
        if (edge.beyond(point) <= 0) continue;
        const vec2 candidate = closest_on_segment(edge.start, edge.end, point);
        if (squared(candidate - point) >= best_distance) continue;
        best = candidate;
        best_distance = squared(candidate - point);
    }
    return place(polygon, best);
}

}  // namespace shoal::detail::nav
