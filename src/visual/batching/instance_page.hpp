#pragma once

#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>

#include <bitset>

#include "visual/culling/frustum_culling.hpp"

namespace shoal::detail {

class Batch;

/// Pages begin at multiples of this many slots, so that each page's matrices start on a cache line.
inline constexpr std::size_t slot_alignment = 4;

/// The component arrays of one chunk, valid for one frame. The pointer to a component that the chunk lacks is null.
struct PageRows {
    std::span<const LocalToWorld> matrices;
    const Entity* entities = nullptr;
    const Tint* tints = nullptr;
    const ShaderValues* values = nullptr;
    const Playback* playbacks = nullptr;
    /// How far the rendered frame is behind the playbacks, in seconds.
    float lag_seconds = 0;

    /// Whether entities may have entered or left the chunk's rows since the last frame.
    bool rearranged = true;
    /// Whether the chunk's matrices may have been written since the last frame.
    bool moved = true;
    /// Whether the chunk's tints or shader values may have been written since the last frame.
    bool attributes_changed = true;
};

/// The range of a batch's slots that belongs to one ECS chunk. The range stays fixed, so that no change in another
/// chunk moves its instances.
struct InstancePage {
    std::uint32_t first_slot = 0;
    std::uint32_t capacity = 0;
    /// The page's number in its batch.
    std::uint32_t index = 0;
    PageRows rows = {};
    /// The last frame in which the page was submitted.
    std::uint64_t submitted_in = 0;

    /// How many of the batch's two matrix buffers hold this page's present matrices.
    std::uint8_t current_copies = 0;
    /// Whether it is unknown which entities this page's matrices on the GPU belong to.
    bool entities_unknown = true;
    /// Whether any of this page's slot offsets may be other than zero.
    bool has_slot_offsets = false;

    /// While any of the page's entities has a visual error, the matrices that are drawn in place of the chunk's.
    std::vector<LocalToWorld> smoothed = {};
    /// The rows whose entities must not glide from where they were in the last frame.
    std::bitset<max_page_rows> jumps = {};

    /// In a batch of live poses, the number of the first pose of this page's instances that are in view.
    std::uint32_t first_pose = 0;

    PageBounds bounds = {};
    /// The culling bin of all the page's instances, if they have the same one.
    std::optional<std::uint8_t> only_bin = {};

    /// Which of the page's buffers must be uploaded in this frame.
    struct Dirty {
        bool matrices, slot_offsets, tints, values, animation;
    } dirty = {};
};

using PageSpan = std::span<InstancePage* const>;

/// A few pages of one batch, which one thread culls and lists.
struct PageJob {
    Batch* batch;
    PageSpan pages;
    /// For each bin: after culling, how many instances this job has in it; after planning, where in the bin's part of
    /// the batch's list the next of them goes.
    std::array<std::uint32_t, bins::count> cursors = {};
    /// Whether culling has moved any of the job's instances to another bin.
    bool rebinned = false;
    /// The radius of its largest instance.
    float max_radius = 0;
};

}  // namespace shoal::detail
