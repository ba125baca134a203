#include "physics/narrow_phase/minkowski.hpp"

namespace shoal::detail {
namespace {

/// A bound on how far a core reaches from its center.
float extent_of(const WorldShape& shape) {
    if (shape.kind == WorldShape::Kind::hull) return shape.core_radius();
    if (shape.kind != WorldShape::Kind::triangle) return 1.8F * max_component(shape.half);
    return 1.8F * max_component(glm::max(abs_of(shape.axes[1]), abs_of(shape.axes[2])));
}

glm::dvec3 keep_corner(Simplex& simplex, std::size_t i) {
    simplex.points[0] = simplex.points[i];
    simplex.weights[0] = 1;
    simplex.count = 1;
    return simplex.points[0].at;
}

/// Keeps the edge from corner `i` to the later corner `j`, and returns the point that is `share` of the way along it.
glm::dvec3 keep_edge(Simplex& simplex, std::size_t i, std::size_t j, double share) {
    simplex.points[0] = simplex.points[i];
    simplex.points[1] = simplex.points[j];
    simplex.weights = {1 - share, share};
    simplex.count = 2;
    return simplex.points[0].at + (simplex.points[1].at - simplex.points[0].at) * share;
}

glm::dvec3 reduce_segment(Simplex& simplex) {
    const glm::dvec3 along = simplex.points[1].at - simplex.points[0].at;
    const double reach = -glm::dot(simplex.points[0].at, along);
    const double whole = glm::dot(along, along);
    if (reach <= 0) return keep_corner(simplex, 0);
    return reach >= whole ? keep_corner(simplex, 1) : keep_edge(simplex, 0, 1, reach / whole);
}

/// Finds the Voronoi region of a triangle that the origin is in.
glm::dvec3 reduce_triangle(Simplex& simplex) {
    const glm::dvec3 a = simplex.points[0].at;
    const glm::dvec3 u = simplex.points[1].at - a;
    const glm::dvec3 v = simplex.points[2].at - a;
    const double uu = glm::dot(u, u), uv = glm::dot(u, v), vv = glm::dot(v, v);
    const double along_u = -glm::dot(a, u), along_v = -glm::dot(a, v);
    // The barycentric coordinates of the origin's projection, times `area`.
    const double area = uu * vv - uv * uv;
    const double of_b = along_u * vv - along_v * uv;
    const double of_c = along_v * uu - along_u * uv;
    const double of_a = area - of_b - of_c;
    if (of_a > 0 && of_b > 0 && of_c > 0) {
        simplex.weights = {of_a / area, of_b / area, of_c / area};
        // Along the normal, the direction stays exact however near the origin is.
        const glm::dvec3 normal = glm::cross(u, v);
        return normal * (glm::dot(a, normal) / glm::dot(normal, normal));
    }
    const double along_bc = along_v - along_u - uv + uu;
    const double bc = uu - 2 * uv + vv;
    if (of_b <= 0 && along_v > 0 && along_v < vv) return keep_edge(simplex, 0, 2, along_v / vv);
    if (of_a <= 0 && along_bc > 0 && along_bc < bc) return keep_edge(simplex, 1, 2, along_bc / bc);
    if (of_c <= 0 && along_u > 0 && along_u < uu) return keep_edge(simplex, 0, 1, along_u / uu);
    // The squared distances of the other two corners, less that of the first.
    const double to_b = uu - 2 * along_u, to_c = vv - 2 * along_v;
    return keep_corner(simplex, to_c < std::min(to_b, 0.0) ? 2 : to_b < 0 ? 1 : 0);
}

/// The last corner is the newest, so the closest point is on one of its three faces.
glm::dvec3 reduce_tetrahedron(Simplex& simplex) {
    const std::array<MinkowskiPoint, 4> corners = simplex.points;
    const glm::dvec3 tip = corners[3].at;
    const glm::dmat3 edges(corners[0].at - tip, corners[1].at - tip, corners[2].at - tip);
    const double volume = glm::determinant(edges);
    glm::dvec3 closest(0);
    double least = std::numeric_limits<double>::infinity();
    for (int i = 0; i < 3; ++i) {
        const int next = (i + 1) % 3;
        if (glm::dot(glm::cross(edges[i], edges[next]), tip) * volume < 0) continue;
        Simplex face;
        face.points[0] = corners[i];
        face.points[1] = corners[next];
        face.points[2] = corners[3];
        face.count = 3;
        const glm::dvec3 point = reduce_triangle(face);
        if (glm::dot(point, point) >= least) continue;
        least = glm::dot(point, point);
        closest = point;
        simplex = face;
    }
    return closest;
}

}  // namespace

MinkowskiDifference::MinkowskiDifference(const WorldShape& a, const WorldShape& b)
    : a_(a), b_(b), offset_(glm::dvec3(b.center) - glm::dvec3(a.center)) {
    const double size = extent_of(a) + extent_of(b);
    tolerance_ = 3e-7 * size;
    extrusion_ = 2 * size;
    if (a.planar) offset_.z = 0;
}

DistanceResult MinkowskiDifference::result(vec3 on_b) const {
    const vec3 normal(normal_.x, normal_.y, a_.planar ? 0 : normal_.z);
    vec3 point = b_.center + (on_b - normal * b_.radius);
    if (a_.planar) point.z = 0;
    return {static_cast<float>(separation_) - a_.radius - b_.radius, normal, point};
}

glm::dvec3 Simplex::reduce() {
    if (count == 1) return keep_corner(*this, 0);
    return count == 2 ? reduce_segment(*this) : count == 3 ? reduce_triangle(*this) : reduce_tetrahedron(*this);
}

vec3 Simplex::witness() const {
    glm::dvec3 sum(0);
    for (std::size_t i = 0; i < count; ++i) sum += glm::dvec3(points[i].on_b) * weights[i];
    return sum;
}

}  // namespace shoal::detail
