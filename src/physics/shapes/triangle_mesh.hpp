#pragma once

#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {

/// A valid CollisionMesh prepared for queries, with a BVH of its triangles and their active edges. Triangles without
/// area are left out. A piece's part is its index in the CollisionMesh.
class TriangleMesh final : public TriangleTree {
public:
    TriangleMesh(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd);

    void each_in_box(const WorldShape& whole, const Bounds& box, Visit visit) const override;

private:
    struct Triangle {
        mat3 corners;
        /// The triangle's index in the CollisionMesh.
        std::uint32_t source_index;
        /// The bits of `WorldShape::active_edges`.
        std::uint8_t active_edges;
    };

    float test_entry(const WorldShape& whole, std::uint32_t id, Test test) const override;
    static WorldShape piece_of(const Triangle& triangle, const WorldShape& whole);
    static void sort_top_down(std::span<Triangle> triangles);
    void find_active_edges(const CollisionMesh& source);

    /// The triangles in the order of the tree, so that neighbours share cache lines.
    std::vector<Triangle> triangles_;
};

}  // namespace shoal::detail
