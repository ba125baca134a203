#pragma once

#include "physics/box_tree.hpp"

namespace shoal::detail {

/// A batch of cell coordinates in a cube that is 1024 cells wide, as one array for each axis.
struct CurveCells {
    static constexpr int bits = 10;
    static constexpr std::size_t count = 256;

    alignas(64) std::uint32_t axes[3][count];
};

/// Replaces each cell's x with the cell's index along a Hilbert curve.
void place_on_curve(SimdTarget simd, CurveCells& cells);

/// The kernel of `Bvh::find_pairs`: pairs the leaves [begin, end) of `tree` with all of `other`.
void pair_leaves(SimdTarget simd, const BoxTree& tree, std::size_t begin, std::size_t end, const BoxTree& other,
                 Harvest<BoxPair>& pairs);

/// The bounding spheres of one chunk's colliders, read straight from its component arrays.
struct BallRows {
    std::size_t count;
    /// The radius at scale 1.
    float radius;
    const vec3* positions;
    /// The scale of each sphere, or null for none.
    const vec3* scales;
    /// For swept colliders, the velocities, whose travel in `dt` widens each sphere. Otherwise null.
    const vec3* velocities;
    float dt;
    /// Whether the spheres count as lying at z = 0.
    bool planar;

    /// The box around one sphere, as `brute_force_pairs` computes it in SIMD.
    Aabb bounds(std::size_t row) const {
        float reach = scales ? radius * largest(glm::abs(scales[row])) : radius;
        if (velocities) reach += glm::length(velocities[row]) * dt;
        return Aabb::around({positions[row].x, positions[row].y, planar ? 0 : positions[row].z}, vec3(reach));
    }
};

/// Up to this many boxes, `brute_force_pairs` is faster than a Bvh of them. The benchmark "few_against_many" shows both
/// sides.
std::size_t most_for_pair_all(SimdTarget simd);

/// Tests the box around each sphere against every one of `boxes`, and visits the pairs that overlap.
void pair_all(SimdTarget simd, const BallRows& balls, std::span<const TreeBox> boxes,
              FunctionRef<void(std::size_t row, std::uint32_t number)> visit);

}  // namespace shoal::detail
