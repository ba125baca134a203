#pragma once

#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>

#include "visual/culling.hpp"

namespace shoal::detail {

class Batch;

/// So that each page's matrices start on a cache line.
inline constexpr std::size_t slot_alignment = 4;

/// The instances of one chunk, for the length of a frame. An array that it lacks is null.
struct PageRows {
    std::span<const LocalToWorld> matrices;
    const Entity* entities = nullptr;
    const Tint* tints = nullptr;
    const ShaderValues* values = nullptr;
    const Playback* playbacks = nullptr;

    /// Since the last frame: whether entities have come or gone, matrices have been written, and tints or values.
    bool rearranged = true;
    bool moved = true;
    bool restyled = true;
};

/// The slots of a batch that belong to one chunk. They stay its own, so that no change elsewhere moves them.
struct Page {
    std::uint32_t first_slot = 0;
    std::uint32_t capacity = 0;
    PageRows rows = {};
    /// The frame in which it last had any.
    std::uint64_t offered_in = 0;

    /// How many of the batch's two matrix buffers have its matrices as they are now.
    std::uint8_t copies = 0;
    /// Whether the batch does not know which entities the card's matrices belong to.
    bool strangers = true;
    /// Whether one of its origins may not be zero.
    bool displaced = false;

    Extent extent = {};
    /// How many are in each bin, and the bin if there is only one.
    std::array<std::uint16_t, bins::count> counts = {};
    std::optional<std::uint8_t> only_bin = {};

    /// What has to be sent in this frame.
    struct Unsent {
        bool matrices, origins, tints, values, poses;
    } unsent = {};
};

using PageSpan = std::span<Page* const>;

/// Some pages of a batch, as one job.
struct PageRun {
    Batch* batch;
    PageSpan pages;
    /// First how many it has in each bin, and then where in the list those go.
    std::array<std::uint32_t, bins::count> cursors = {};
    bool rebinned = false;
};

}  // namespace shoal::detail
