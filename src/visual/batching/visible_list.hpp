#pragma once

#include <shoal/visual/draw_list.hpp>
#include <shoal/visual/gpu_device.hpp>

#include "visual/batching/depth_sort.hpp"
#include "visual/batching/instance_page.hpp"

namespace shoal::detail {

/// The slots of a batch that have passed culling, as a GPU buffer: first sorted by bin, and then, if the batch is
/// translucent, once more back to front. Each draw call reads one range of the list.
class VisibleList {
public:
    explicit VisibleList(GpuDevice& device) : buffer_(device.create_buffer(BufferUse::slots)) {}

    void add_page() { counts_.emplace_back(); }
    void grow(std::size_t slots) { bins_.resize(slots + bins::padding, bins::hidden); }

    // Each frame calls the functions from `set_bins` to `sort` in the order below, and those from `plan` on only if the
    // list has changed. Those that take a page or a job may run on several at once.

    /// Stores the bins that culling has found for a page. Returns whether any instance is in another bin now.
    bool set_bins(SimdTarget simd, InstancePage& page, const std::uint8_t* found);
    std::span<const BinCounts::Entry> counts_of(const InstancePage& page) const {
        return counts_[page.index].present();
    }
    std::uint8_t bin_of(std::size_t slot) const { return bins_[slot]; }
    bool is_hidden(std::size_t slot) const { return bins_[slot] == bins::hidden; }
    /// Lays the list out by a prefix sum over the jobs' counts, and turns those counts into write cursors.
    void plan(std::span<PageJob> jobs, bool will_sort);
    /// Writes the slots of one job's pages into the list.
    void fill(SimdTarget simd, PageJob& job);
    /// Uploads the part of the list that is sorted by bin, and returns its bytes.
    std::size_t upload() { return upload({0, starts_[bins::hidden]}); }
    /// Sorts the visible slots back to front, and returns the bytes that it has uploaded.
    std::size_t sort(const RenderView& view, const CullingShape& shape, PageSpan live);

    const GpuBuffer& buffer() const { return *buffer_; }
    DrawRange visible(bool mirrored, int lod) const {
        return range_of(mirrored, lod, bins::visible_only, bins::last_visible);
    }
    /// The casters of a cascade. Those of the widest are all casters.
    DrawRange shadow_casters(bool mirrored, int lod, int cascade = 0) const {
        return range_of(mirrored, lod, bins::seen(cascade), bins::unseen(cascade));
    }
    bool has_mirrored() const { return starts_[bins::of(true, 0, 0)] != starts_[bins::hidden]; }
    /// All visible instances from back to front, and their mean depth. The range is empty unless `sort` has run.
    DrawRange sorted() const { return sorted_; }
    float mean_depth() const { return mean_depth_; }

private:
    /// The range of the list that covers one LOD's bins from `first` to `last`.
    DrawRange range_of(bool mirrored, int lod, int first, int last) const {
        const std::uint32_t start = starts_[bins::of(mirrored, lod, first)];
        return {start, starts_[bins::of(mirrored, lod, last) + 1] - start};
    }
    std::size_t upload(DrawRange range);

    /// The bin of each slot.
    std::vector<std::uint8_t> bins_;
    /// For each page. They are large, and so kept apart from the pages, which each frame walks through.
    std::vector<BinCounts> counts_;
    std::vector<std::uint32_t> list_;
    /// Where in `list_` each bin begins.
    std::array<std::uint32_t, bins::count> starts_{};
    std::unique_ptr<GpuBuffer> buffer_;

    DepthSort by_depth_;
    std::vector<std::uint32_t> in_order_;
    DrawRange sorted_;
    float mean_depth_ = 0;
};

}  // namespace shoal::detail
