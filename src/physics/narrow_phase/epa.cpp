#include "physics/narrow_phase/gjk.hpp"

namespace shoal::detail {
namespace {

/// Adds corners to a simplex until it is a tetrahedron, each as far from the others as the difference allows.
void inflate(MinkowskiDifference& difference, Simplex& simplex) {
    for (; simplex.count < 4; ++simplex.count) {
        const glm::dvec3 first = simplex.points[0].at;
        glm::dvec3 across(0, 1, 0);
        if (simplex.count >= 2) {
            const glm::dvec3 edge = simplex.points[1].at - first;
            const glm::dvec3 aside = std::abs(edge.x) < std::abs(edge.z) ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, 1);
            const glm::dvec3 normal = glm::cross(edge, simplex.count == 3 ? simplex.points[2].at - first : aside);
            if (const double length = glm::length(normal); length > 0) across = normal / length;
        }
        const MinkowskiPoint one = difference.probe(across);
        const MinkowskiPoint other = difference.probe(-across);
        simplex.points[simplex.count] =
            glm::dot(first - one.at, across) > glm::dot(other.at - first, across) ? one : other;
    }
}

/// A convex polytope of triangles within a Minkowski difference.
class Polytope {
public:
    struct Face {
        /// The outward unit normal, and how far the plane lies from the origin along it.
        glm::dvec3 normal;
        double distance;
        std::array<std::uint8_t, 3> corners;
    };

    explicit Polytope(const Simplex& tetrahedron) {
        std::ranges::copy(tetrahedron.points, points_.begin());
        const glm::dvec3 tip = points_[3].at;
        if (glm::determinant(glm::dmat3(points_[0].at - tip, points_[1].at - tip, points_[2].at - tip)) < 0)
            std::swap(points_[0], points_[1]);
        add_face(0, 1, 2);
        add_face(1, 0, 3);
        add_face(2, 1, 3);
        add_face(0, 2, 3);
    }

    const Face& nearest_face() const { return *std::ranges::min_element(faces(), {}, &Face::distance); }

    /// Replaces the faces that see a point by a cone from their rim to it. Returns false if there is no room for that.
    bool expand(const MinkowskiPoint& point, double tolerance) {
        // For each corner, a bit for the end of each edge that leads from it around a face that goes.
        std::array<std::uint64_t, max_points> edges;
        std::fill_n(edges.begin(), point_count_, 0);
        std::array<std::array<std::uint8_t, 3>, max_faces> gone;
        std::size_t gone_count = 0;
        const auto sees = [&](const Face& face) {
            return glm::dot(point.at, face.normal) - face.distance > 1e-4 * tolerance;
        };
        if (point_count_ == max_points) return false;
        for (std::size_t i = face_count_; i-- > 0;) {
            if (!sees(faces_[i])) continue;
            const auto [a, b, c] = gone[gone_count++] = faces_[i].corners;
            edges[a] |= std::uint64_t{1} << b;
            edges[b] |= std::uint64_t{1} << c;
            edges[c] |= std::uint64_t{1} << a;
            faces_[i] = faces_[--face_count_];
        }
        const auto tip = static_cast<std::uint8_t>(point_count_++);
        points_[tip] = point;
        for (const auto& [a, b, c] : std::span(gone).first(gone_count)) {
            for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
                if ((edges[to] >> from & 1) != 0) continue;
                if (face_count_ == max_faces) return false;
                add_face(from, to, tip);
            }
        }
        return face_count_ >= 4;
    }

    /// The witness point of the closest point on the surface. Of several triangles in one plane, only one has that.
    vec3 witness(double distance) const {
        vec3 best = points_[0].on_b;
        double least = std::numeric_limits<double>::infinity();
        for (const Face& face : faces()) {
            if (face.distance > distance) continue;
            Simplex triangle;
            for (const std::uint8_t corner : face.corners) triangle.points[triangle.count++] = points_[corner];
            const glm::dvec3 closest = triangle.reduce();
            if (glm::dot(closest, closest) >= least) continue;
            least = glm::dot(closest, closest);
            best = triangle.witness();
        }
        return best;
    }

private:
    static constexpr std::size_t max_points = 64;
    static constexpr std::size_t max_faces = 2 * max_points;

    std::span<const Face> faces() const { return {faces_.data(), face_count_}; }

    void add_face(std::uint8_t a, std::uint8_t b, std::uint8_t c) {
        const glm::dvec3 area = glm::cross(points_[b].at - points_[a].at, points_[c].at - points_[a].at);
        const double length = glm::length(area);
        // A face without area is never the nearest, and sees no point.
        const glm::dvec3 normal = length > 0 ? area * (1 / length) : glm::dvec3(0, 1, 0);
        faces_[face_count_++] = {normal, length > 0 ? glm::dot(points_[a].at, normal) : large_float, {a, b, c}};
    }

    std::array<MinkowskiPoint, max_points> points_;
    std::size_t point_count_ = 4;
    std::array<Face, max_faces> faces_;
    std::size_t face_count_ = 0;
};

}  // namespace

vec3 expand_polytope(MinkowskiDifference& difference, Simplex simplex) {
    inflate(difference, simplex);
    Polytope polytope(simplex);
    const double tolerance = difference.tolerance();
    for (;;) {
        // The nearest face bounds the depth from below, and the probes do from above.
        const Polytope::Face nearest = polytope.nearest_face();
        const MinkowskiPoint next = difference.probe(-nearest.normal);
        if (-difference.separation() - nearest.distance <= tolerance || !polytope.expand(next, tolerance))
            return polytope.witness(nearest.distance + tolerance);
    }
}

}  // namespace shoal::detail
