#pragma once

#include "physics/box_tree.hpp"

namespace shoal::detail {

/// Points of a cube that is 1024 cells wide.
struct CurveCells {
    static constexpr int bits = 10;
    static constexpr std::size_t count = 256;

    alignas(64) std::uint32_t axes[3][count];
};

/// Replaces each x with its point's place along a Hilbert curve.
void place_on_curve(SimdTarget simd, CurveCells& cells);

/// `BoxTree::find_pairs` for some leaves of `tree`.
void pair_leaves(SimdTarget simd, const BoxTree& tree, std::size_t begin, std::size_t end, const BoxTree& other,
                 Harvest<BoxPair>& pairs);

/// Balls in one array of a chunk, each of which may also be scaled and have come some way.
struct BallRows {
    std::size_t count;
    float radius;
    const vec3* positions;
    /// These may be null.
    const vec3* scales;
    const vec3* velocities;
    float dt;
    /// Whether they count as lying at z = 0.
    bool planar;

    /// What `pair_all` tests.
    Aabb bounds(std::size_t row) const {
        float reach = scales ? radius * largest(glm::abs(scales[row])) : radius;
        if (velocities) reach += glm::length(velocities[row]) * dt;
        return Aabb::around({positions[row].x, positions[row].y, planar ? 0 : positions[row].z}, vec3(reach));
    }
};

/// Up to this many boxes, `pair_all` is faster than a tree of them. The benchmark "few_against_many" shows both sides.
std::size_t most_for_pair_all(SimdTarget simd);

/// Tests the box around each ball against every one of `boxes`.
void pair_all(SimdTarget simd, const BallRows& balls, std::span<const TreeBox> boxes,
              FunctionRef<void(std::size_t row, std::uint32_t number)> visit);

}  // namespace shoal::detail
