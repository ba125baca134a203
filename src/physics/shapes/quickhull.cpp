#include "physics/shapes/quickhull.hpp"

namespace shoal::detail {
namespace {

using GridPoint = glm::vec<3, std::int64_t>;

/// The steps of the grid along each axis. Six products of three coordinates still fit 63 bits.
constexpr double grid_steps = 1 << 20;
/// Points that are thinner than this share of their extent count as flat.
constexpr double min_thickness = 1e-4;

class Quickhull {
public:
    explicit Quickhull(std::span<const vec3> points) {
        Bounds bounds;
        for (const vec3 point : points) bounds.include(point);
        const glm::dvec3 sides = glm::dvec3(bounds.high) - glm::dvec3(bounds.low);
        extent_ = glm::length(sides);
        step_ = glm::max(sides, 1e-30) / grid_steps;
        grid_.reserve(points.size());
        for (const vec3 point : points) grid_.emplace_back((glm::dvec3(point) - glm::dvec3(bounds.low)) / step_ + 0.5);
    }

    /// Makes the first tetrahedron, and returns its height. It is 0 if the points are flat.
    double start() {
        const std::uint32_t a = furthest([&](std::uint32_t i) { return glm::length(at(i) - at(0)); });
        const std::uint32_t b = furthest([&](std::uint32_t i) { return glm::length(at(i) - at(a)); });
        const std::uint32_t c =
            furthest([&](std::uint32_t i) { return glm::length(glm::cross(at(i) - at(a), at(b) - at(a))); });
        const Face base = face_of(a, b, c);
        if (base.exact_normal == GridPoint(0)) return 0;
        const std::uint32_t d = furthest([&](std::uint32_t i) { return std::abs(height_over(base, i)); });
        const double height = height_over(base, d);
        if (std::abs(height) < min_thickness * extent_) return 0;

        faces_ = {height < 0 ? base : face_of(a, c, b)};
        const auto [x, y, z] = faces_[0].corners;
        faces_.insert(faces_.end(), {face_of(y, x, d), face_of(z, y, d), face_of(x, z, d)});
        outside_.resize(grid_.size());
        for (std::uint32_t i = 0; i < grid_.size(); ++i) outside_[i].point = i;
        assign_outside_points(0);
        return std::abs(height);
    }

    /// Adds the point that is furthest outside. Returns false if there is none that matters.
    bool grow() {
        const auto next = std::ranges::max_element(outside_, {}, &OutsidePoint::height);
        if (next == outside_.end() || next->height < 4 * extent_ / grid_steps) return false;
        const std::uint32_t eye = next->point;

        // The horizon is made of the edges that only one of the faces which see the point has.
        std::vector<std::pair<std::uint32_t, std::uint32_t>> horizon;
        for (Face& face : faces_) {
            if (face.is_gone || height_over(face, eye) <= 0) continue;
            face.is_gone = true;
            for (std::size_t i = 0; i < 3; ++i) {
                const std::pair edge(face.corners[i], face.corners[(i + 1) % 3]);
                if (std::erase(horizon, std::pair(edge.second, edge.first)) == 0) horizon.push_back(edge);
            }
        }
        const std::size_t first_new = faces_.size();
        for (const auto& [from, to] : horizon) faces_.push_back(face_of(from, to, eye));
        assign_outside_points(first_new);
        return true;
    }

    /// By Euler's formula, from the number of triangles.
    std::size_t vertex_count() const {
        return static_cast<std::size_t>(std::ranges::count(faces_, false, &Face::is_gone)) / 2 + 2;
    }

    std::vector<HullTriangles::Triangle> triangles() const {
        std::vector<HullTriangles::Triangle> all;
        for (const Face& face : faces_) {
            if (!face.is_gone) all.push_back({face.corners, area_of(face.exact_normal)});
        }
        return all;
    }

private:
    struct Face {
        std::array<std::uint32_t, 3> corners;
        GridPoint exact_normal;
        /// Turns a dot product with `exact_normal` into a distance.
        double to_distance;
        bool is_gone = false;
    };
    /// A point that is not yet in the hull, and a face that sees it.
    struct OutsidePoint {
        std::uint32_t point = 0;
        std::size_t face = SIZE_MAX;
        double height = 0;
    };

    glm::dvec3 at(std::uint32_t point) const { return glm::dvec3(grid_[point]) * step_; }
    double cell_volume() const { return step_.x * step_.y * step_.z; }
    glm::dvec3 area_of(GridPoint normal) const { return glm::dvec3(normal) / step_ * cell_volume(); }

    template <class F>
    std::uint32_t furthest(const F& distance) const {
        std::pair<double, std::uint32_t> best(-1, 0);
        for (std::uint32_t i = 0; i < grid_.size(); ++i) best = std::max(best, {distance(i), i});
        return best.second;
    }

    Face face_of(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        const GridPoint u = grid_[b] - grid_[a];
        const GridPoint v = grid_[c] - grid_[a];
        const GridPoint normal(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
        return {{a, b, c}, normal, cell_volume() / glm::length(area_of(normal))};
    }

    /// A point's distance from a face's plane. Its sign is exact.
    double height_over(const Face& face, std::uint32_t point) const {
        const GridPoint terms = face.exact_normal * (grid_[point] - grid_[face.corners[0]]);
        return static_cast<double>(terms.x + terms.y + terms.z) * face.to_distance;
    }

    /// Gives each point that has lost its face the new one that it is furthest over, and drops those that are inside.
    void assign_outside_points(std::size_t first_new) {
        for (OutsidePoint& each : outside_) {
            if (each.face < faces_.size() && !faces_[each.face].is_gone) continue;
            each.height = 0;
            for (std::size_t face = first_new; face < faces_.size(); ++face) {
                if (const double height = height_over(faces_[face], each.point); height > each.height)
                    each = {each.point, face, height};
            }
        }
        std::erase_if(outside_, [](const OutsidePoint& each) { return each.height == 0; });
    }

    glm::dvec3 step_{0};
    double extent_ = 0;
    std::vector<GridPoint> grid_;
    std::vector<Face> faces_;
    std::vector<OutsidePoint> outside_;
};

}  // namespace

Result<HullTriangles> quickhull(std::span<const vec3> points, std::size_t max_vertices) {
    Quickhull hull(points);
    const double thickness = hull.start();
    if (thickness == 0) return Error{"the points of a hull must not lie in one plane: use a mesh, or a thin box"};
    // A new vertex may bury older ones, so the count of vertices alone would not bound the work.
    for (std::size_t round = 0; round < 4 * max_vertices && hull.vertex_count() < max_vertices; ++round) {
        if (!hull.grow()) break;
    }
    return HullTriangles{hull.triangles(), thickness};
}

}  // namespace shoal::detail
