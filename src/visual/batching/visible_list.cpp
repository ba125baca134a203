#include "visual/batching/visible_list.hpp"

#include <algorithm>
#include <numeric>

namespace shoal::detail {
namespace {

/// The depth of all instances, if they have the same, as in a 2D game. There is then nothing to sort.
std::optional<float> only_depth(const RenderView& view, PageSpan live) {
    Bounds all;
    for (const InstancePage* page : live) {
        if (!page->bounds.is_regular) return std::nullopt;
        all.include(page->bounds.centers.low);
        all.include(page->bounds.centers.high);
    }
    if (glm::dot(glm::abs(view.forward), all.high - all.low) != 0) return std::nullopt;
    return glm::dot(all.low - view.eye, view.forward);
}

}  // namespace

bool VisibleList::set_bins(SimdTarget simd, InstancePage& page, const std::uint8_t* found) {
    const std::span kept = std::span(bins_).subspan(page.first_slot, page.rows.matrices.size());
    if (!page.rows.rearranged && std::equal(kept.begin(), kept.end(), found)) return false;
    std::copy_n(found, kept.size(), kept.begin());
    BinCounts& counts = counts_[page.index];
    count_bins(simd, kept, counts);
    const bool is_uniform = counts.size == 0 || counts.entries[0].count == kept.size();
    page.only_bin = is_uniform ? std::optional(kept.front()) : std::nullopt;
    return true;
}

void VisibleList::plan(std::span<PageJob> jobs, bool will_sort) {
    std::array<std::uint32_t, bins::count> sizes{};
    for (PageJob& job : jobs) {
        for (std::size_t bin = 0; bin < bins::hidden; ++bin) sizes[bin] += std::exchange(job.cursors[bin], sizes[bin]);
    }
    std::exclusive_scan(sizes.begin(), sizes.end(), starts_.begin(), 0U);
    const std::uint32_t total = starts_[bins::hidden];
    sorted_ = {};
    const std::size_t needed = (will_sort ? 2 : 1) * std::size_t{total};
    if (needed <= list_.size()) return;
    list_.resize(needed + needed / 4);
    buffer_->grow(list_.size() * sizeof(std::uint32_t));
}

void VisibleList::fill(SimdTarget simd, PageJob& job) {
    for (const InstancePage* page : job.pages) {
        const std::span found = std::span(bins_).subspan(page->first_slot, page->rows.matrices.size());
        for (const auto [bin, count] : counts_of(*page)) {
            std::uint32_t* const out = &list_[starts_[bin] + std::exchange(job.cursors[bin], job.cursors[bin] + count)];
            page->only_bin ? std::iota(out, out + found.size(), page->first_slot)
                           : list_slots(simd, found, bin, page->first_slot, out);
        }
    }
}

std::size_t VisibleList::sort(const RenderView& view, const CullingShape& shape, PageSpan live) {
    const bool is_one_range = !live.empty() && shape.lod_thresholds.empty();
    if (const std::optional<float> depth = is_one_range ? only_depth(view, live) : std::nullopt) {
        sorted_ = visible(false, 0);
        mean_depth_ = *depth;
        return 0;
    }

    by_depth_.clear();
    double sum = 0;
    for (const InstancePage* page : live) {
        std::uint32_t slot = page->first_slot;
        for (const LocalToWorld& matrix : page->rows.matrices) {
            if (bins::is_visible(bins_[slot])) {
                const float depth = glm::dot(matrix.value * vec4(shape.center, 1) - view.eye, view.forward);
                by_depth_.add(slot, depth);
                sum += depth;
            }
            ++slot;
        }
    }
    in_order_.resize(by_depth_.size());
    by_depth_.sort_into(in_order_);
    mean_depth_ = in_order_.empty() ? 0 : static_cast<float>(sum / static_cast<double>(in_order_.size()));

    const DrawRange before =
        std::exchange(sorted_, {starts_[bins::hidden], static_cast<std::uint32_t>(in_order_.size())});
    const auto kept = list_.begin() + sorted_.first;
    if (before.first == sorted_.first && std::equal(in_order_.begin(), in_order_.end(), kept)) return 0;
    std::ranges::copy(in_order_, kept);
    return upload(sorted_);
}

std::size_t VisibleList::upload(DrawRange range) {
    const auto bytes = std::as_bytes(std::span(list_).subspan(range.first, range.count));
    if (!bytes.empty()) buffer_->write(range.first * sizeof(std::uint32_t), bytes);
    return bytes.size();
}

}  // namespace shoal::detail
