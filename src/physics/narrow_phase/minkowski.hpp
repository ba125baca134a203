#pragma once

#include "physics/narrow_phase/distance.hpp"

// What GJK and EPA share. They work in doubles: scalar code is as fast in those, and it needs no special cases for the
// thin simplices that a small shape makes with a large one.
namespace shoal::detail {

/// A point of a Minkowski difference, and the point of the second shape that it comes from.
struct MinkowskiPoint {
    glm::dvec3 at;
    /// Relative to that shape's center.
    vec3 on_b;
};

/// The Minkowski difference of two convex cores: all the points of `b`, minus all those of `a`. The cores overlap if it
/// holds the origin, and otherwise its point that is closest to the origin leads from `a` to `b`.
class MinkowskiDifference {
public:
    MinkowskiDifference(const WorldShape& a, const WorldShape& b);

    /// The offset from the center of `a` to that of `b`.
    glm::dvec3 offset() const { return offset_; }
    /// The precision of the distance, which the floats of the shapes limit.
    double tolerance() const { return tolerance_; }

    /// The point that is furthest against a unit normal. Its dot product with that is the separation of the cores along
    /// the normal, and the best so far is remembered.
    MinkowskiPoint probe(glm::dvec3 normal) {
        const vec3 direction(normal.x, normal.y, a_.planar ? 0 : normal.z);
        const vec3 on_b = b_.support_offset(-direction);
        MinkowskiPoint point{offset_ + glm::dvec3(on_b) - glm::dvec3(a_.support_offset(direction)), on_b};
        // In a 2D game the outlines are extruded so far that z never separates them.
        if (a_.planar) point.at.z = normal.z > 0 ? -extrusion_ : extrusion_;
        if (const double separation = glm::dot(point.at, normal); separation > separation_) {
            separation_ = separation;
            normal_ = normal;
        }
        return point;
    }

    /// The largest separation that any probe has found, which is a lower bound on the signed distance of the cores.
    double separation() const { return separation_; }
    /// The distance of the padded shapes by that separation, given the witness point on the second core.
    DistanceResult result(vec3 on_b) const;

private:
    const WorldShape& a_;
    const WorldShape& b_;
    glm::dvec3 offset_;
    double tolerance_;
    double extrusion_;
    double separation_ = -large_float;
    glm::dvec3 normal_{0, 1, 0};
};

/// A point, a segment, a triangle or a tetrahedron in a Minkowski difference.
struct Simplex {
    std::array<MinkowskiPoint, 4> points;
    /// The barycentric coordinates of the last result of `reduce`.
    std::array<double, 3> weights;
    std::size_t count = 0;

    /// Returns the simplex's point that is closest to the origin, and drops the corners that it does not need. A
    /// tetrahedron stays whole only if it holds the origin.
    glm::dvec3 reduce();
    /// The point of the second core that the last result of `reduce` comes from.
    vec3 witness() const;
};

}  // namespace shoal::detail
