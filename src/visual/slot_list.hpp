#pragma once

#include "visual/card.hpp"
#include "visual/depth_sort.hpp"
#include "visual/geometry.hpp"
#include "visual/page.hpp"

namespace shoal::detail {

/// The slots of a batch that are to be drawn, bin by bin, and after those, by depth. Each draw reads a stretch of it.
class SlotList {
public:
    explicit SlotList(Card& card) : buffer_(card.make_buffer()) {}

    void grow(std::size_t slots) { bins_.resize(slots + bins::padding, bins::hidden); }

    // A frame calls these in this order; those from `plan` on, only if they have something new. Those that take a page
    // or a run may work on several at once. `send` and `sort` return the bytes that they have sent.

    /// Returns whether an instance is in another bin now.
    bool set_bins(Page& page, const std::uint8_t* found);
    bool is_hidden(std::size_t slot) const { return bins_[slot] == bins::hidden; }
    void plan(std::span<PageRun> runs, bool will_sort);
    void fill(SimdTarget simd, PageRun& run);
    std::size_t send() { return send({0, starts_[bins::hidden]}); }
    std::size_t sort(const View& view, const Silhouette& silhouette, PageSpan live);

    const CardBuffer& buffer() const { return *buffer_; }
    Range seen(bool mirrored, int level) const { return stretch(bins::of(mirrored, level, bins::seen_only)); }
    Range casting(bool mirrored, int level) const { return stretch(bins::of(mirrored, level, bins::both)); }
    bool casts_any() const;
    bool has_mirrored() const { return starts_[bins::of(true, 0, 0)] != starts_[bins::hidden]; }
    /// All that are seen, the furthest first, and their mean depth. Empty unless they have been sorted.
    Range sorted() const { return sorted_; }
    float mean_depth() const { return mean_depth_; }

private:
    Range stretch(std::uint8_t bin) const { return {starts_[bin], starts_[bin + 2] - starts_[bin]}; }
    std::size_t send(Range range);

    /// By slot.
    std::vector<std::uint8_t> bins_;
    std::vector<std::uint32_t> list_;
    std::array<std::uint32_t, bins::count> starts_{};
    std::unique_ptr<CardBuffer> buffer_;

    DepthSort by_depth_;
    std::vector<std::uint32_t> in_order_;
    Range sorted_;
    float mean_depth_ = 0;
};

}  // namespace shoal::detail
