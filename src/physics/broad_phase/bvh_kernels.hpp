#pragma once

#include "physics/broad_phase/bvh.hpp"

namespace shoal::detail {

/// A batch of cell coordinates in a cube that is 1024 cells wide, as one array for each axis.
struct HilbertCells {
    static constexpr int bits = 10;
    static constexpr std::size_t count = 256;

    alignas(64) std::uint32_t axes[3][count];
};

/// Replaces each cell's x with the cell's index along a Hilbert curve.
void hilbert_indices(SimdTarget simd, HilbertCells& cells);

/// The kernels of `Bvh::find_pairs` and `Bvh::find_some_pairs`, for the leaves [begin, end).
void pair_leaves(SimdTarget simd, const Bvh& tree, std::size_t begin, std::size_t end,
                 ParallelCollector<IdPair>& pairs);
void pair_crowded_leaves(SimdTarget simd, const Bvh& tree, std::size_t begin, std::size_t end, std::size_t most,
                         ParallelCollector<IdPair>& pairs);

/// The bounding spheres of one chunk's colliders, read straight from its component arrays.
struct BoundingSpheres {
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
    Bounds bounds(std::size_t row) const {
        float reach = scales ? radius * max_component(abs_of(scales[row])) : radius;
        if (velocities) reach += glm::length(velocities[row]) * dt;
        return Bounds::around({positions[row].x, positions[row].y, planar ? 0 : positions[row].z}, vec3(reach));
    }
};

/// Up to this many boxes, `brute_force_pairs` is faster than a Bvh of them. The benchmark "few_against_many" shows both
/// sides.
std::size_t brute_force_limit(SimdTarget simd);

/// Tests the box around each sphere against every one of `boxes`, and visits the pairs that overlap.
void brute_force_pairs(SimdTarget simd, const BoundingSpheres& spheres, std::span<const BvhEntry> boxes,
                       FunctionRef<void(std::size_t row, std::uint32_t id)> visit);

}  // namespace shoal::detail
