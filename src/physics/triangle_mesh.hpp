#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <map>

#include "physics/box_tree.hpp"
#include "physics/solid.hpp"

namespace shoal::detail {

/// A valid CollisionMesh prepared for queries, with a BVH of its triangles and their active edges. Triangles without
/// area are left out.
class TriangleMesh {
public:
    TriangleMesh(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd);

    // The bounds of the mesh, in its own space.
    const Aabb& bounds() const { return bounds_; }
    /// The BVH of the triangles, in the mesh's own space.
    const BoxTree& tree() const { return tree_; }

    /// A hash of the triangles' corners, by which sleeping bodies notice another mesh.
    std::uint64_t digest() const { return digest_; }

    /// Calls `visit(triangle, source_index)` for the triangle with this id in `tree()`. `whole` is this mesh in world
    /// space, and so is the triangle that `visit` gets.
    template <class F>
    auto with_triangle(const Solid& whole, std::uint32_t place, const F& visit) const {
        return visit(placed(triangles_[place], whole), triangles_[place].number);
    }

private:
    struct Triangle {
        mat3 corners;
        /// The triangle's index in the CollisionMesh.
        std::uint32_t number;
        /// The bits of `WorldShape::active_edges`.
        std::uint8_t ridges;
    };

    static Solid placed(const Triangle& triangle, const Solid& whole);
    static void sort_by_halving(std::span<Triangle> triangles);
    void find_ridges(const CollisionMesh& source);

    std::uint64_t digest_ = 0;
    Aabb bounds_;
    BoxTree tree_;
    /// The triangles in the order of the tree, so that neighbours share cache lines.
    std::vector<Triangle> triangles_;
};

/// The sine of the least bend between two triangles that makes their shared edge active: 2.5 degrees.
inline constexpr float least_bend = 0.0436F;

/// Prepares a TriangleMesh once for each CollisionMesh, and keeps it for as long as that exists.
class MeshCache {
public:
    /// The prepared form of a world's shared CollisionMesh, or null if the mesh is not valid.
    const TriangleMesh* find(const SharedValue& source, JobSystem& jobs, SimdTarget simd);
    /// Forgets the meshes that no longer exist. Call it before `find`, since a new mesh may have the address of one
    /// that is gone.
    void drop_expired();

private:
    struct Prepared {
        std::weak_ptr<const void> source;
        std::unique_ptr<TriangleMesh> triangles;
    };

    std::map<const void*, Prepared> meshes_;
};

/// Converts the half size of a box in world space to that of a box in a mesh's own space that holds it.
vec3 local_half(const Solid& mesh, vec3 half);

/// The mid phase: calls `visit(triangle, source_index)` for the triangles of a mesh that may be in `box`, in no stated
/// order. For any other shape, it calls `visit(whole, 0)`.
template <class F>
void each_piece(const Solid& whole, const Aabb& box, const F& visit) {
    if (whole.kind != Solid::Kind::mesh) {
        visit(whole, std::uint32_t{0});
        return;
    }
    const vec3 centre = whole.to_local(box.centre()) / whole.half;
    whole.mesh->tree().each_overlap(Aabb::around(centre, local_half(whole, box.size() * 0.5F)), 1,
                                    [&](std::uint32_t place) { whole.mesh->with_triangle(whole, place, visit); });
}

}  // namespace shoal::detail
