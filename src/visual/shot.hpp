#pragma once

#include <shoal/simd/target.hpp>

#include "visual/view.hpp"

namespace shoal::detail {

/// What all batches share in one frame.
struct Shot {
    View view;
    SimdTarget simd;
    std::uint64_t frame = 0;
    bool view_changed = true;
    /// Ticks since the last frame, or -1 if time has jumped.
    int ticks = -1;
    /// How far behind the last tick the picture is.
    float lag_ticks = 0;
    float lag_seconds = 0;
    /// By entity index, the slot that it last had in any batch. Only a hint.
    std::vector<std::uint32_t> slot_of;
};

}  // namespace shoal::detail
