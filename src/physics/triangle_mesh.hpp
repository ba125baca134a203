#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <map>

#include "physics/box_tree.hpp"
#include "physics/solid.hpp"

namespace shoal::detail {

/// A valid CollisionMesh, made ready for searches. Triangles without area are left out.
class TriangleMesh {
public:
    TriangleMesh(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd);

    // In the mesh's own space.
    const Aabb& bounds() const { return bounds_; }
    const BoxTree& tree() const { return tree_; }

    /// A hash of its triangles.
    std::uint64_t digest() const { return digest_; }

    /// For a number of its tree, calls `visit(triangle, number)` with that triangle of `whole`, which is this mesh in
    /// the world, and with its number in the source.
    template <class F>
    auto with_triangle(const Solid& whole, std::uint32_t place, const F& visit) const {
        return visit(placed(triangles_[place], whole), triangles_[place].number);
    }

private:
    struct Triangle {
        mat3 corners;
        std::uint32_t number;
        std::uint8_t ridges;
    };

    static Solid placed(const Triangle& triangle, const Solid& whole);
    static void sort_by_halving(std::span<Triangle> triangles);
    void find_ridges(const CollisionMesh& source);

    std::uint64_t digest_ = 0;
    Aabb bounds_;
    BoxTree tree_;
    /// In the order of the tree, so that neighbours share cache lines.
    std::vector<Triangle> triangles_;
};

/// The sine of the least bend that makes a ridge: 2.5 degrees.
inline constexpr float least_bend = 0.0436F;

/// Prepares each mesh once, and keeps that for as long as the CollisionMesh exists.
class MeshCache {
public:
    /// For the world's copy of a CollisionMesh. Null for one that is not valid.
    const TriangleMesh* find(const SharedValue& source, JobSystem& jobs, SimdTarget simd);
    /// Comes before `find`, since a new mesh may have the address of one that is gone.
    void drop_expired();

private:
    struct Prepared {
        std::weak_ptr<const void> source;
        std::unique_ptr<TriangleMesh> triangles;
    };

    std::map<const void*, Prepared> meshes_;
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
                                    [&](std::uint32_t place) { whole.mesh->with_triangle(whole, place, visit); });
}

}  // namespace shoal::detail
