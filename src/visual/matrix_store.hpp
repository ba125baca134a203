#pragma once

#include "visual/mirror.hpp"
#include "visual/shot.hpp"

namespace shoal::detail {

/// A batch's instance matrices on the GPU, double-buffered for interpolation between ticks. The two buffers are swapped
/// when anything has moved, and the vertex shader blends from the previous to the current. Where entities have changed
/// rows, an instance's *slot offset* leads from its slot to the one that it has in the previous buffer.
class MatrixStore {
public:
    /// The slot offset of an instance that has no previous matrix.
    static constexpr std::int32_t no_origin = INT32_MIN;

    MatrixStore(Card& card, float max_glide);

    void grow(std::size_t slots);

    // A frame calls these in this order. Those that take one page may run on several pages at once.

    /// Works out the blend factor. If anything has moved, swaps the buffers and marks the pages that must be uploaded.
    void begin(const Shot& shot, PageSpan live, bool moved, bool is_first);
    /// Whether `record_entities` has work to do for a page, though nothing in the page may have changed.
    bool would_meet(const Shot& shot, const Page& page) const { return glides() && page.strangers && shot.ticks > 0; }
    /// Where culling is to copy a page's matrices to, or null if the buffer is not mapped in this frame.
    LocalToWorld* place_for(const Page& page) const { return rewritten_ ? rewritten_ + page.first_slot : nullptr; }
    /// Finds, for each instance of a page, the slot that its entity had in the previous buffer.
    void trace_origins(const Shot& shot, Page& page);
    /// Forgets which entities a page held, once the page is no longer live.
    void forget(const Page& page);
    /// Records which entity is in each slot of a page, for the next frame's slot offsets.
    void remember(Shot& shot, Page& page);
    /// Uploads the dirty pages, or unmaps the buffer. Returns how many bytes this frame has uploaded.
    std::size_t finish(PageSpan live);

    const CardBuffer& newer() const { return *buffers_[0]; }
    const CardBuffer& older() const { return *buffers_[1]; }
    const CardBuffer* origins() const { return origins_.buffer(); }
    /// How far to blend from the previous matrices to the current. At 1, neither the previous matrices nor the slot
    /// offsets may be read.
    float glide() const { return glide_; }
    /// The longest move between the two buffers that is interpolated.
    float longest_glide() const { return max_glide_ * static_cast<float>(ticks_between_); }

private:
    bool glides() const { return max_glide_ > 0; }
    void turn(PageSpan live);

    Card& card_;
    float max_glide_;
    std::unique_ptr<CardBuffer> buffers_[2];
    /// The mapping of the current buffer, while that is being rewritten as a whole.
    LocalToWorld* rewritten_ = nullptr;
    /// The ticks between the previous and the current matrices, or 0 if there is nothing to interpolate from.
    int ticks_between_ = 0;
    float glide_ = 1;
    bool traces_ = false;

    /// For each slot, the entity whose matrix the current buffer holds.
    std::vector<Entity> entities_;
    Mirror<std::int32_t> origins_{0, &Page::Unsent::origins};
};

}  // namespace shoal::detail
