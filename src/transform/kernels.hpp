#pragma once

#include <shoal/simd/target.hpp>
#include <shoal/transform/components.hpp>

#include <span>

namespace shoal::detail {

/// The transform components of one chunk. A component that the chunk lacks is null.
struct TransformColumns {
    std::span<LocalToWorld> matrices;
    const Position* positions;
    const Rotation* rotations;
    const Scale* scales;
};

/// Writes each matrix of a chunk from its Position, Rotation and Scale, with the same bits as LocalToWorld::from.
void compose_matrices(SimdTarget simd, const TransformColumns& transforms);

/// Sets `out[i]` to `*parents[i] * locals[i]`, with the same bits as multiply_affine, wherever the parent is not null.
/// `out` may be `locals`.
void multiply_matrices(SimdTarget simd, std::span<const mat4x3* const> parents, const LocalToWorld* locals,
                       LocalToWorld* out);

}  // namespace shoal::detail
