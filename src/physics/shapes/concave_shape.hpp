#pragma once

#include <shoal/math/ray.hpp>

#include "physics/broad_phase/bvh.hpp"
#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {

/// A shape that is made of convex *pieces*: a mesh, a height field or a terrain. Each piece has a number, its *part*.
///
/// The searches are the mid phase. They take `whole`, which is this shape in world space, and give pieces in world
/// space too. They visit them in no stated order, and may visit more than they must.
class ConcaveShape : public PreparedShape {
public:
    using Visit = FunctionRef<void(const WorldShape& piece, std::uint32_t part)>;
    /// Tests a piece, and returns how far the search must still reach.
    using Test = FunctionRef<float(const WorldShape& piece, std::uint32_t part)>;

    /// Visits the pieces in a box, each once.
    virtual void each_in_box(const WorldShape& whole, const Bounds& box, Visit visit) const = 0;
    /// Tests the pieces in the way of a box of half size `half`, padded by `radius`, that goes along a ray.
    virtual void each_on_ray(const WorldShape& whole, const Ray& ray, vec3 half, float radius, float reach,
                             Test test) const = 0;
    /// Tests the pieces within `reach` of a point.
    virtual void each_near(const WorldShape& whole, vec3 point, float reach, Test test) const = 0;

    /// For a shape whose pieces can change, a hash of those that a slow body may touch.
    virtual std::uint64_t digest_of_changing_pieces(const WorldShape& /*whole*/, const WorldShape& /*body*/) const {
        return 0;
    }
};

/// A concave shape whose triangles are found through a BVH, in the shape's own space.
class TriangleTree : public ConcaveShape {
public:
    void each_on_ray(const WorldShape& whole, const Ray& ray, vec3 half, float radius, float reach,
                     Test test) const final;
    void each_near(const WorldShape& whole, vec3 point, float reach, Test test) const final;

protected:
    /// Tests the triangles of one entry of the tree, and returns the last result.
    virtual float test_entry(const WorldShape& whole, std::uint32_t id, Test test) const = 0;

    /// A box in the shape's own space that holds one in world space.
    static Bounds local_box(const WorldShape& whole, const Bounds& box);
    /// Places a triangle of the shape in world space.
    static WorldShape world_triangle(const WorldShape& whole, const mat3& corners) {
        return WorldShape::triangle(whole.to_world(corners[0] * whole.half),
                                    whole.axes * ((corners[1] - corners[0]) * whole.half),
                                    whole.axes * ((corners[2] - corners[0]) * whole.half), whole.planar);
    }

    Bvh tree_;
};

/// The sine of the least bend between two triangles that makes their shared edge active: 2.5 degrees.
inline constexpr float min_active_bend = 0.0436F;

/// The sides from which a triangle's edge is internal, since the neighbour at that edge runs on flat or rises towards
/// that side: bit 0 for the front, and bit 3 for the back. `edge` and `wing` lead from the edge's start to its end, and
/// to the neighbour's third corner.
unsigned internal_sides(vec3 normal, vec3 edge, vec3 wing);

inline const ConcaveShape& WorldShape::concave() const { return static_cast<const ConcaveShape&>(*prepared); }

/// Calls `visit(piece, part)` for the pieces of a concave shape that may be in `box`, in no stated order. For any other
/// shape, it calls `visit(whole, 0)`.
template <class F>
void each_piece(const WorldShape& whole, const Bounds& box, const F& visit) {
    if (whole.kind == WorldShape::Kind::concave) {
        whole.concave().each_in_box(whole, box, visit);
    } else {
        visit(whole, std::uint32_t{0});
    }
}

}  // namespace shoal::detail
