#include "physics/shapes/hull.hpp"

#include <shoal/core/float_mode.hpp>

#include <tuple>
#include <utility>

#include "physics/support/hash_words.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace detail {
namespace {

constexpr Hull::VertexSet only(std::size_t vertex) { return Hull::VertexSet{1} << vertex; }

/// The outline of some vertices that lie in one plane, anticlockwise about its normal, by Andrew's monotone chain. A
/// vertex within `tolerance` of a straight line is no corner.
std::vector<std::uint8_t> outline_of(std::span<const vec3> vertices, Hull::VertexSet members, vec3 normal,
                                     double tolerance) {
    // An oblique direction, so that rounding does not order the vertices along an edge of an upright shape.
    const vec3 level = perpendicular_to(normal);
    const glm::dvec3 u(level * 0.92F + glm::cross(normal, level) * 0.39F);
    const glm::dvec3 v = glm::cross(glm::dvec3(normal), u);
    const auto flat = [&](std::uint8_t i) {
        return glm::dvec2(glm::dot(glm::dvec3(vertices[i]), u), glm::dot(glm::dvec3(vertices[i]), v));
    };
    // How far the middle of three vertices stands out to the right of the line between the others.
    const auto bulge = [&](std::uint8_t before, std::uint8_t middle, std::uint8_t after) {
        const glm::dvec2 first = flat(middle) - flat(before);
        const glm::dvec2 chord = flat(after) - flat(before);
        return (first.x * chord.y - first.y * chord.x) / glm::length(chord);
    };
    std::vector<std::uint8_t> order;
    for (; members != 0; members &= members - 1) order.push_back(static_cast<std::uint8_t>(std::countr_zero(members)));
    std::ranges::sort(order, {}, [&](std::uint8_t i) { return std::tuple(flat(i).x, flat(i).y, i); });

    std::vector<std::uint8_t> outline;
    for (int chain = 0; chain < 2 && order.size() >= 3; ++chain) {
        const std::size_t start = outline.size();
        for (const std::uint8_t next : order) {
            while (outline.size() >= start + 2 && !(bulge(outline[outline.size() - 2], outline.back(), next) > 0))
                outline.pop_back();
            outline.push_back(next);
        }
        outline.pop_back();
        std::ranges::reverse(order);
    }
    for (std::size_t i = outline.size(); i-- > 0 && outline.size() > 3;) {
        const std::size_t count = outline.size();
        if (bulge(outline[(i + count - 1) % count], outline[i], outline[(i + 1) % count]) < tolerance)
            outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return outline;
}

}  // namespace

Result<std::shared_ptr<Hull>> Hull::of(std::span<const vec3> points) {
    if (points.size() < 4 || points.size() > ConvexHull::max_points)
        return Error{concat({"a hull needs from 4 to ", ConvexHull::max_points, " points, not ", points.size()})};
    if (Status finite = check_vertices(points); !finite) return finite.error();
    const Result<HullTriangles> surface = quickhull(points, ConvexHull::max_vertices);
    if (!surface) return surface.error();
    if (surface->thickness < min_size) return Error{concat({"a hull must be at least ", min_size, " thick"})};
    return std::make_shared<Hull>(points, *surface);
}

Hull::Hull(std::span<const vec3> points, const HullTriangles& surface) {
    weigh(points, surface);
    std::vector<std::uint32_t> used;
    for (const HullTriangles::Triangle& triangle : surface.triangles)
        used.insert(used.end(), triangle.corners.begin(), triangle.corners.end());
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (const std::uint32_t point : used) vertices_.push_back(points[point] - centroid_);

    // A vertex in the middle of a face or an edge has no edges to lead from it, so it goes.
    for (VertexSet corners = merge_faces(points, surface); std::cmp_less(std::popcount(corners), vertices_.size());
         corners = merge_faces(points, surface)) {
        std::size_t kept = 0;
        for (; corners != 0; corners &= corners - 1) vertices_[kept++] = vertices_[std::countr_zero(corners)];
        vertices_.resize(kept);
    }
    link_vertices();

    quads_.resize((vertices_.size() + 3) / 4);
    for (std::size_t i = 0; i < 4 * quads_.size(); ++i) {
        const vec3 vertex = vertices_[i < vertices_.size() ? i : 0];
        quads_[i / 4].x[i % 4] = vertex.x;
        quads_[i / 4].y[i % 4] = vertex.y;
        quads_[i / 4].z[i % 4] = vertex.z;
        outer_radius_ = std::max(outer_radius_, glm::length(vertex));
        bounds_ = bounds_.merged(Bounds::around(vertex + centroid_, vec3(0)));
        digest_ = hash_words(digest_, vertex);
    }
    for (const Face& face : faces_) inner_radius_ = std::min(inner_radius_, face.offset);
}

// The volume is a sum of tetrahedra, each from one point of the surface to a triangle.
void Hull::weigh(std::span<const vec3> points, const HullTriangles& surface) {
    const glm::dvec3 apex(points[surface.triangles.front().corners[0]]);
    double volume = 0;
    glm::dvec3 center(0);
    for (const HullTriangles::Triangle& triangle : surface.triangles) {
        const auto corner = [&](std::size_t i) { return glm::dvec3(points[triangle.corners[i]]) - apex; };
        const glm::dmat3 edges(corner(0), corner(1), corner(2));
        const double share = glm::determinant(edges) / 6;
        const glm::dvec3 sum = edges[0] + edges[1] + edges[2];
        volume += share;
        center += sum * (share / 4);
        covariance_ += (edges * glm::transpose(edges) + glm::outerProduct(sum, sum)) * (share / 20);
    }
    center /= volume;
    covariance_ = covariance_ / volume - glm::outerProduct(center, center);
    centroid_ = apex + center;
    unscaled_ = MassProperties::of_covariance(volume, vec3(0), covariance_);
}

Hull::VertexSet Hull::merge_faces(std::span<const vec3> points, const HullTriangles& surface) {
    std::vector<HullTriangles::Triangle> by_area = surface.triangles;
    std::ranges::sort(by_area, {}, [](const auto& each) { return std::pair(-glm::length(each.normal), each.corners); });
    float radius = 0;
    for (const vec3 vertex : vertices_) radius = std::max(radius, glm::length(vertex));
    const float tolerance = std::min(2e-4F * radius, static_cast<float>(surface.thickness) / 20);

    faces_.clear();
    corners_.clear();
    VertexSet all_corners = 0;
    for (const HullTriangles::Triangle& triangle : by_area) {
        const vec3 normal(glm::normalize(triangle.normal));
        const auto is_in = [&](const Face& face) {
            return std::ranges::all_of(triangle.corners, [&](std::uint32_t point) {
                return glm::dot(points[point] - centroid_, face.normal) >= face.offset - tolerance;
            });
        };
        if (std::ranges::any_of(faces_, is_in)) continue;
        Face face{normal, 0, 0, static_cast<std::uint16_t>(corners_.size()), 0};
        for (const vec3 vertex : vertices_) face.offset = std::max(face.offset, glm::dot(vertex, normal));
        for (std::size_t i = 0; i < vertices_.size(); ++i)
            face.vertices |= glm::dot(vertices_[i], normal) >= face.offset - tolerance ? only(i) : 0;
        const std::vector<std::uint8_t> outline = outline_of(vertices_, face.vertices, normal, tolerance / 4);
        if (outline.size() < 3) continue;
        face.corner_count = static_cast<std::uint16_t>(outline.size());
        faces_.push_back(face);
        corners_.insert(corners_.end(), outline.begin(), outline.end());
        for (const std::uint8_t corner : outline) all_corners |= only(corner);
    }
    return all_corners;
}

void Hull::link_vertices() {
    links_.resize(vertices_.size());
    for (const Face& face : faces_) {
        std::uint8_t last = corners_of(face).back();
        for (const std::uint8_t corner : corners_of(face)) {
            links_[corner].neighbors |= only(last);
            links_[std::exchange(last, corner)].neighbors |= only(corner);
        }
    }
    for (std::size_t vertex = 0; vertex < vertices_.size(); ++vertex) {
        links_[vertex].first_face = static_cast<std::uint16_t>(faces_by_vertex_.size());
        for (std::size_t face = 0; face < faces_.size(); ++face) {
            if ((faces_[face].vertices & only(vertex)) == 0) continue;
            faces_by_vertex_.push_back(static_cast<std::uint8_t>(face));
            ++links_[vertex].face_count;
        }
    }
}

MassProperties Hull::mass_at(vec3 scale) const {
    const glm::dvec3 factors(scale);
    const double volume = unscaled_.mass * std::abs(factors.x * factors.y * factors.z);
    if (scale.x == scale.y && scale.y == scale.z)
        return {volume, vec3(0), unscaled_.moments * (scale.x * scale.x), unscaled_.axes};
    return MassProperties::of_covariance(volume, vec3(0),
                                         glm::matrixCompMult(covariance_, glm::outerProduct(factors, factors)));
}

const Hull::Face& Hull::facing(vec3 direction, vec3 scale) const {
    const std::size_t tip = support(direction * scale);
    const VertexLinks& links = links_[tip];
    VertexSet flattest = 0;
    float least_slope = large_float;
    for (VertexSet rest = links.neighbors; rest != 0; rest &= rest - 1) {
        const vec3 edge = (vertices_[std::countr_zero(rest)] - vertices_[tip]) * scale;
        const float drop = glm::dot(edge, direction);
        const float slope = drop * drop / length_squared(edge);
        flattest = slope < least_slope ? only(std::countr_zero(rest)) : flattest;
        least_slope = std::min(least_slope, slope);
    }
    const vec3 inverse_scale = 1.0F / scale;
    const Face* best = &faces_[faces_by_vertex_[links.first_face]];
    float most = -large_float;
    for (const std::uint8_t index : std::span(faces_by_vertex_).subspan(links.first_face, links.face_count)) {
        const Face& face = faces_[index];
        if ((face.vertices & flattest) == 0) continue;
        const vec3 normal = face.normal * inverse_scale;
        const float along = glm::dot(normal, direction);
        const float signed_square = along * std::abs(along) / length_squared(normal);
        best = signed_square > most ? &face : best;
        most = std::max(most, signed_square);
    }
    return *best;
}

Bounds Hull::bounds_under(const mat3& map) const {
    Bounds all;
    for (int axis = 0; axis < 3; ++axis) {
        const vec3 row(map[0][axis], map[1][axis], map[2][axis]);
        Four low = dots(quads_[0], row);
        Four high = low;
        for (const VertexQuad& quad : std::span(quads_).subspan(1)) {
            const Four along = dots(quad, row);
            low = along < low ? along : low;
            high = along > high ? along : high;
        }
        all.low[axis] = std::min({low[0], low[1], low[2], low[3]});
        all.high[axis] = std::max({high[0], high[1], high[2], high[3]});
    }
    return all;
}

}  // namespace detail

Result<ConvexHull> ConvexHull::of(std::span<const vec3> points) {
    const DefaultFloatMode float_mode;
    Result<std::shared_ptr<detail::Hull>> hull = detail::Hull::of(points);
    if (!hull) return hull.error();
    return ConvexHull(*std::move(hull));
}

CollisionMesh ConvexHull::mesh() const {
    CollisionMesh mesh;
    for (const vec3 vertex : hull_->vertices()) mesh.vertices.push_back(vertex + hull_->centroid());
    for (const detail::Hull::Face& face : hull_->faces()) {
        const std::span<const std::uint8_t> corners = hull_->corners_of(face);
        for (std::size_t i = 2; i < corners.size(); ++i)
            mesh.indices.insert(mesh.indices.end(), {corners[0], corners[i - 1], corners[i]});
    }
    return mesh;
}

float ConvexHull::volume() const { return static_cast<float>(hull_->mass_at(vec3(1)).mass); }

}  // namespace shoal
