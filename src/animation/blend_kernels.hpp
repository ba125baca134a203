#pragma once

#include <shoal/assets/pose_layout.hpp>
#include <shoal/simd/target.hpp>

// The arithmetic on rows of a PoseLayout, with a bone in each SIMD lane.
namespace shoal::detail {

/// A moment between two rows, and its weight in a blend.
struct RowSample {
    const float* from;
    const float* to;
    float share;
    float weight;
};

/// Writes the weighted sum of some samples, whose weights add up to 1.
void blend_rows(SimdTarget simd, const PoseLayout& layout, std::span<const RowSample> samples, float* out);

/// Moves each bone of `pose` towards `layer` by its weight, and each morph weight by `morph_weight`.
void overlay_row(SimdTarget simd, const PoseLayout& layout, const float* layer, const float* weights,
                 float morph_weight, float* pose);

/// Adds to each bone of `pose` its weight times the difference of `layer` from `reference`.
void add_row(SimdTarget simd, const PoseLayout& layout, const float* layer, const float* reference,
             const float* weights, float morph_weight, float* pose);

/// Turns a row into matrices in the model's space. `scratch` is aligned to 64 bytes, and has `scratch_per_bone` floats
/// for each of the layout's stride.
void row_to_model(SimdTarget simd, const PoseLayout& layout, const Skeleton& skeleton, const float* row, float* scratch,
                  mat4x3* bones);

inline constexpr std::size_t scratch_per_bone = 12 + 16;

}  // namespace shoal::detail
