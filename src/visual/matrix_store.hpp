#pragma once

#include "visual/mirror.hpp"
#include "visual/shot.hpp"

namespace shoal::detail {

/// The matrices of a batch on the card, as they are and as they were. Its two buffers change places when anything has
/// moved. The shader glides from the older to the newer, and an instance's *origin* says how far away its slot in the
/// older is.
class MatrixStore {
public:
    /// The origin of an instance that was not there before.
    static constexpr std::int32_t no_origin = INT32_MIN;

    MatrixStore(Card& card, float max_glide);

    void grow(std::size_t slots);

    // A frame calls these in this order. Those that take one page may work on several at once.

    void begin(const Shot& shot, PageSpan live, bool moved, bool is_first);
    /// Whether `remember` has work to do for a page, though nothing may have changed.
    bool would_meet(const Shot& shot, const Page& page) const { return glides() && page.strangers && shot.ticks > 0; }
    /// Where culling is to copy a page's matrices to, or null.
    LocalToWorld* place_for(const Page& page) const { return rewritten_ ? rewritten_ + page.first_slot : nullptr; }
    void trace_origins(const Shot& shot, Page& page);
    /// For a page that is no longer live.
    void forget(const Page& page);
    void remember(Shot& shot, Page& page);
    /// Returns how many bytes this frame has sent.
    std::size_t finish(PageSpan live);

    const CardBuffer& newer() const { return *buffers_[0]; }
    const CardBuffer& older() const { return *buffers_[1]; }
    const CardBuffer* origins() const { return origins_.buffer(); }
    /// The share of the way from the older to the newer. At 1, neither those nor the origins are to be read.
    float glide() const { return glide_; }
    float longest_glide() const { return max_glide_ * static_cast<float>(ticks_between_); }

private:
    bool glides() const { return max_glide_ > 0; }
    void turn(PageSpan live);

    Card& card_;
    float max_glide_;
    std::unique_ptr<CardBuffer> buffers_[2];
    /// The newer, while it is being rewritten as a whole.
    LocalToWorld* rewritten_ = nullptr;
    /// It is 0 if there is nothing to glide from.
    int ticks_between_ = 0;
    float glide_ = 1;
    bool traces_ = false;

    /// By slot: whose matrix the newer buffer holds.
    std::vector<Entity> entities_;
    Mirror<std::int32_t> origins_{0, &Page::Unsent::origins};
};

}  // namespace shoal::detail
