#pragma once

#include <shoal/simd/target.hpp>
#include <shoal/visual/pose_source.hpp>
#include <shoal/visual/render_view.hpp>

namespace shoal::detail {

/// The inputs that all batches share in one frame.
struct BatchingContext {
    const World* world = nullptr;
    /// Null if the world has no live poses.
    const PoseSource* poses = nullptr;
    RenderView view;
    SimdTarget simd;
    std::uint64_t frame = 0;
    bool view_changed = true;
    /// Ticks since the last frame, or -1 if time has jumped, as after a load or a long stall.
    int ticks = -1;
    /// The frames from one with ticks up to the next are a *glide*. These are its number, and the `ticks` of its first.
    std::uint64_t glide = 0;
    int glide_ticks = -1;
    /// Whether a rollback has corrected the world since the last frame.
    bool is_corrected = false;
    /// How far the rendered frame is behind the last tick, in ticks.
    float lag_ticks = 0;
    /// For each entity index, the slot that the entity last had in any batch. It is only a hint, to be checked against
    /// that batch.
    std::vector<std::uint32_t> slot_of;
};

}  // namespace shoal::detail
