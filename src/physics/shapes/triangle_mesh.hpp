#pragma once

#include "physics/broad_phase/bvh.hpp"
#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {

/// A valid CollisionMesh prepared for queries, with a BVH of its triangles and their active edges. Triangles without
/// area are left out.
class TriangleMesh {
public:
    TriangleMesh(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd);

    /// The bounds of the mesh, in its own space.
    const Bounds& bounds() const { return bounds_; }
    /// The BVH of the triangles, in the mesh's own space.
    const Bvh& tree() const { return tree_; }

    /// A hash of the triangles' corners, by which sleeping bodies notice another mesh.
    std::uint64_t digest() const { return digest_; }

    /// Calls `visit(triangle, source_index)` for the triangle with this id in `tree()`. `whole` is this mesh in world
    /// space, and so is the triangle that `visit` gets.
    template <class F>
    auto with_triangle(const WorldShape& whole, std::uint32_t id, const F& visit) const {
        return visit(world_triangle(triangles_[id], whole), triangles_[id].source_index);
    }

private:
    struct Triangle {
        mat3 corners;
        /// The triangle's index in the CollisionMesh.
        std::uint32_t source_index;
        /// The bits of `WorldShape::active_edges`.
        std::uint8_t active_edges;
    };

    static WorldShape world_triangle(const Triangle& triangle, const WorldShape& whole);
    static void sort_top_down(std::span<Triangle> triangles);
    void find_active_edges(const CollisionMesh& source);

    std::uint64_t digest_ = 0;
    Bounds bounds_ = empty_bounds;
    Bvh tree_;
    /// The triangles in the order of the tree, so that neighbours share cache lines.
    std::vector<Triangle> triangles_;
};

/// The sine of the least bend between two triangles that makes their shared edge active: 2.5 degrees.
inline constexpr float min_active_bend = 0.0436F;

/// Converts the half size of a box in world space to that of a box in a mesh's own space that holds it.
vec3 local_half(const WorldShape& mesh, vec3 half);

/// The mid phase: calls `visit(triangle, source_index)` for the triangles of a mesh that may be in `box`, in no stated
/// order. For any other shape, it calls `visit(whole, 0)`.
template <class F>
void each_piece(const WorldShape& whole, const Bounds& box, const F& visit) {
    if (whole.kind != WorldShape::Kind::mesh) {
        visit(whole, std::uint32_t{0});
        return;
    }
    const vec3 center = whole.to_local(box.center()) / whole.half;
    whole.mesh->tree().each_overlap({Bounds::around(center, local_half(whole, box.sides() * 0.5F))},
                                    [&](std::uint32_t id) { whole.mesh->with_triangle(whole, id, visit); });
}

}  // namespace shoal::detail
