#include "navigation/mesh/outline.hpp"

#include <shoal/container/detail/bytes.hpp>
#include <shoal/navigation/mesh.hpp>

#include <bit>

namespace shoal::detail::nav {

void Outline::ring_of(std::span<const std::uint32_t> indices, std::vector<ivec2>& ring) const {
    ring.clear();
    for (const std::uint32_t index : indices) ring.push_back(vertices[index].at);
}

std::int64_t doubled_area(std::span<const ivec2> ring) {
    std::int64_t sum = 0;
    for (std::size_t i = 2; i < ring.size(); ++i) sum += turn(ring[0], ring[i - 1], ring[i]);
    return sum;
}

bool is_convex(std::span<const ivec2> ring) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const ivec2 next = ring[(i + 1) % ring.size()];
        for (std::size_t j = 0; j < ring.size(); ++j) {
            if (j != i && (ring[j] == ring[i] || turn(ring[i], next, ring[j]) < 0)) return false;
        }
    }
    return doubled_area(ring) > 0;
}

glm::dvec2 centroid(std::span<const ivec2> ring) {
    glm::dvec2 moment(0);
    for (std::size_t i = 2; i < ring.size(); ++i) {
        const auto weight = static_cast<double>(turn(ring[0], ring[i - 1], ring[i]));
        moment += glm::dvec2((ring[i - 1] - ring[0]) + (ring[i] - ring[0])) * weight;
    }
    return glm::dvec2(ring[0]) + moment / (3 * static_cast<double>(doubled_area(ring)));
}

std::string encode(const Outline& outline) {
    ByteWriter out;
    const auto real = [&](float value) { out.fixed(std::bit_cast<std::uint32_t>(value), 4); };
    for (const float value : {outline.agent_radius, outline.agent_height, outline.max_step, outline.origin.x,
                              outline.origin.y, outline.unit})
        real(value);
    out.number(outline.square);
    out.number(outline.vertices.size());
    for (const Outline::Vertex& vertex : outline.vertices) {
        out.number(vertex.at.x);
        out.number(vertex.at.y);
        real(vertex.height);
    }
    out.number(outline.faces.size());
    for (const Outline::Face& face : outline.faces) {
        out.number(face.vertices.size());
        for (const std::uint32_t vertex : face.vertices) out.number(vertex);
        real(face.height);
    }
    return std::move(out.bytes);
}

Outline decode(std::string_view contents) {
    ByteReader in(contents);
    const auto real = [&] { return std::bit_cast<float>(static_cast<std::uint32_t>(in.fixed(4))); };
    const auto coordinate = [&] { return static_cast<int>(in.number(1 << 24)); };
    const auto count = [&](std::size_t limit, const char* what) {
        const std::size_t size = in.count();
        if (size > limit) refuse({"it has ", size, " ", what, ", which is more than the limit of ", limit});
        return size;
    };
    Outline outline{real(), real(), real(), {real(), real()}, real(), coordinate()};
    for (std::size_t left = count(4 * NavMesh::max_polygons, "vertices"); left > 0; --left)
        outline.vertices.push_back({{coordinate(), coordinate()}, real()});
    for (std::size_t left = count(NavMesh::max_polygons, "polygons"); left > 0; --left) {
        Outline::Face& face = outline.faces.emplace_back();
        face.vertices.resize(count(max_corners, "corners in a polygon"));
        for (std::uint32_t& vertex : face.vertices) vertex = in.index(outline.vertices.size());
        face.height = real();
    }
    in.finish();
    return outline;
}

}  // namespace shoal::detail::nav
