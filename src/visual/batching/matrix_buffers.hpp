#pragma once

#include "visual/batching/batching_context.hpp"
#include "visual/batching/instance_attribute.hpp"

namespace shoal::detail {

/// A batch's instance matrices on the GPU, double-buffered for interpolation between ticks. The two buffers are swapped
/// when anything has moved, and the vertex shader blends from the previous to the current. Where entities have changed
/// rows, an instance's *slot offset* leads from its slot to the one that it has in the previous buffer.
///
/// A rollback between ticks corrects the present and not the past. It *amends* the current buffer with no swap, so that
/// the glide that is under way goes on.
class MatrixBuffers {
public:
    MatrixBuffers(GpuDevice& device, float max_glide);

    void grow(std::size_t slots);

    // Each frame calls the functions from `begin` to `finish` in the order below. Those that take one page may run on
    // several pages at once.

    /// Works out the blend factor. If anything has moved, swaps the buffers and marks the pages that must be uploaded.
    void begin(const BatchingContext& context, PageSpan live, bool moved, bool is_first);
    /// Whether `record_entities` has work to do for a page, though nothing in the page may have changed.
    bool needs_entity_ids(const BatchingContext& context, const InstancePage& page) const {
        return interpolates() && page.entities_unknown && context.ticks > 0;
    }
    /// Where culling is to copy a page's matrices to, or null if the buffer is not mapped in this frame.
    LocalToWorld* mapped_destination(const InstancePage& page) const {
        return mapped_ ? mapped_ + page.first_slot : nullptr;
    }
    /// Finds, for each instance of a page, the slot that its entity had in the previous buffer.
    void update_slot_offsets(const BatchingContext& context, InstancePage& page);
    /// Forgets which entities a page held, once the page is no longer live.
    void clear_entities(const InstancePage& page);
    /// Records which entity is in each slot of a page, for the next frame's slot offsets.
    void record_entities(BatchingContext& context, InstancePage& page);
    /// Uploads the dirty pages, or unmaps the buffer. Returns how many bytes this frame has uploaded.
    std::size_t finish(PageSpan live);

    const GpuBuffer& current() const { return *buffers_[0]; }
    const GpuBuffer& previous() const { return *buffers_[1]; }
    const GpuBuffer* slot_offsets() const { return slot_offsets_.buffer(); }
    /// How far to blend from the previous matrices to the current. At 1, neither the previous matrices nor the slot
    /// offsets may be read.
    float blend_factor() const { return blend_factor_; }
    /// The longest move between the two buffers that is interpolated.
    float max_interpolated_distance() const { return max_glide_ * static_cast<float>(ticks_between_); }

private:
    bool interpolates() const { return max_glide_ > 0; }
    void mark_dirty_pages(PageSpan live);
    std::int32_t slot_offset_of(const BatchingContext& context, Entity entity, std::size_t slot) const;

    GpuDevice& device_;
    float max_glide_;
    std::unique_ptr<GpuBuffer> buffers_[2];
    /// The mapping of the current buffer, while that is being rewritten as a whole.
    LocalToWorld* mapped_ = nullptr;
    /// The ticks between the previous and the current matrices, or 0 if there is nothing to interpolate from.
    int ticks_between_ = 0;
    float blend_factor_ = 1;
    bool needs_slot_offsets_ = false;
    bool amends_ = false;

    /// For each slot, the entity whose matrix the current buffer holds.
    std::vector<Entity> entities_;
    InstanceAttribute<std::int32_t> slot_offsets_{0, &InstancePage::Dirty::slot_offsets};
    /// In a frame that amends, the slot offsets as the last frame left them.
    std::vector<std::int32_t> former_offsets_;
};

}  // namespace shoal::detail
