#pragma once

#include <shoal/physics/collider.hpp>

#include <memory>
#include <span>

namespace shoal {

namespace detail {
class Hull;
}

/// The convex hull of some points, prepared once for searches and for terrain. A Collider needs none, as it makes its
/// own. Copies share their contents.
class ConvexHull {
public:
    static constexpr std::size_t max_vertices = 64;
    static constexpr std::size_t max_points = std::size_t{1} << 20;

    /// Wraps the points. Of a hull with more than `max_vertices` corners it keeps those that stand out most. Points
    /// that lie in one plane, to a ten-thousandth of their extent, are an error.
    static Result<ConvexHull> of(std::span<const vec3> points);

    /// The hull's surface, for drawing. Seen from outside, each triangle runs anticlockwise.
    CollisionMesh mesh() const;
    float volume() const;

    const detail::Hull& prepared() const { return *hull_; }

private:
    explicit ConvexHull(std::shared_ptr<const detail::Hull> hull) : hull_(std::move(hull)) {}

    std::shared_ptr<const detail::Hull> hull_;
};

}  // namespace shoal
