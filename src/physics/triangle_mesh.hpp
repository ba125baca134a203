#pragma once

#include <map>

#include "physics/box_tree.hpp"
#include "physics/solid.hpp"

namespace shoal::detail {

/// A valid CollisionMesh, made ready for searches. Triangles without area are left out.
class TriangleMesh {
public:
    /// `source` must outlive it.
    TriangleMesh(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd);

    // In the mesh's own space.
    const Aabb& bounds() const { return bounds_; }
    const BoxTree& tree() const { return tree_; }

    /// A hash of its triangles.
    std::uint64_t digest() const { return digest_; }

    /// A triangle of `whole`, which is this mesh in the world.
    Solid triangle(const Solid& whole, std::uint32_t number) const;

    /// A bit for each side of a triangle, from corner 0 to 1 first, that sticks out as seen from its front or its back.
    /// The others are mere seams, and must not catch what slides over them.
    unsigned ridges(std::uint32_t number, bool front) const { return (ridges_[number] >> (front ? 0 : 3)) & 7U; }

private:
    mat3 corners(std::size_t number) const;
    void find_ridges(std::span<const TreeBox> boxes);

    const CollisionMesh& source_;
    std::uint64_t digest_ = 0;
    Aabb bounds_;
    BoxTree tree_;
    std::vector<std::uint8_t> ridges_;
};

/// The sine of the least bend that makes a ridge: 2.5 degrees.
inline constexpr float least_bend = 0.0436F;

/// Prepares each mesh once. A shared value keeps its address and its content for as long as its world.
class MeshShelf {
public:
    /// Null for one that is not valid.
    const TriangleMesh* find(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd);

private:
    std::map<const CollisionMesh*, std::unique_ptr<TriangleMesh>> meshes_;
};

/// Half the size of a box in a mesh's own space that holds one of this half size in the world.
vec3 local_half(const Solid& mesh, vec3 half);

/// Calls `visit(triangle, number)` for the triangles of a mesh that may be in a box, in no stated order. Any other
/// solid is its own one piece.
template <class F>
void each_piece(const Solid& whole, const Aabb& box, const F& visit) {
    if (whole.kind != Solid::Kind::mesh) {
        visit(whole, std::uint32_t{0});
        return;
    }
    const vec3 centre = whole.to_local(box.centre()) / whole.half;
    whole.mesh->tree().each_overlap(Aabb::around(centre, local_half(whole, box.size() * 0.5F)), 1,
                                    [&](std::uint32_t number) { visit(whole.mesh->triangle(whole, number), number); });
}

}  // namespace shoal::detail
