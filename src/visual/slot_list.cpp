#include "visual/slot_list.hpp"

#include <algorithm>
#include <numeric>

namespace shoal::detail {
namespace {

void count_bins(Page& page, std::span<const std::uint8_t> bins) {
    page.counts = {};
    const bool uniform = std::equal(bins.begin() + 1, bins.end(), bins.begin());
    page.only_bin = uniform ? std::optional(bins.front()) : std::nullopt;
    if (uniform) return void(page.counts[bins.front()] = static_cast<std::uint16_t>(bins.size()));
    // Four histograms take turns, so that an increment need not wait for the one before it.
    std::array<std::array<std::uint16_t, bins::count>, 4> partial{};
    for (std::size_t row = 0; row < bins.size(); ++row) ++partial[row % 4][bins[row]];
    for (std::size_t bin = 0; bin < bins::count; ++bin)
        page.counts[bin] =
            static_cast<std::uint16_t>(partial[0][bin] + partial[1][bin] + partial[2][bin] + partial[3][bin]);
}

/// The depth of all instances, if they have the same, as in a 2D game. There is then nothing to sort.
std::optional<float> only_depth(const View& view, PageSpan live) {
    Bounds all;
    for (const Page* page : live) {
        if (!page->extent.plain) return std::nullopt;
        all.include(page->extent.centers.low);
        all.include(page->extent.centers.high);
    }
    if (glm::dot(glm::abs(view.forward), all.high - all.low) != 0) return std::nullopt;
    return glm::dot(all.low - view.eye, view.forward);
}

}  // namespace

bool SlotList::set_bins(Page& page, const std::uint8_t* found) {
    const std::span kept = std::span(bins_).subspan(page.first_slot, page.rows.matrices.size());
    if (!page.rows.rearranged && std::equal(kept.begin(), kept.end(), found)) return false;
    std::copy_n(found, kept.size(), kept.begin());
    count_bins(page, kept);
    return true;
}

void SlotList::plan(std::span<PageRun> runs, bool will_sort) {
    std::uint32_t total = 0;
    for (std::size_t bin = 0; bin < bins::hidden; ++bin) {
        starts_[bin] = total;
        for (PageRun& run : runs) total += std::exchange(run.cursors[bin], total);
    }
    starts_[bins::hidden] = total;
    sorted_ = {};
    const std::size_t needed = (will_sort ? 2 : 1) * std::size_t{total};
    if (needed <= list_.size()) return;
    list_.resize(needed + needed / 4);
    buffer_->grow(list_.size() * sizeof(std::uint32_t));
}

void SlotList::fill(SimdTarget simd, PageRun& run) {
    for (const Page* page : run.pages) {
        const std::span found = std::span(bins_).subspan(page->first_slot, page->rows.matrices.size());
        for (std::uint8_t bin = 0; bin < bins::hidden; ++bin) {
            if (page->counts[bin] == 0) continue;
            std::uint32_t* const out = &list_[std::exchange(run.cursors[bin], run.cursors[bin] + page->counts[bin])];
            page->only_bin ? std::iota(out, out + found.size(), page->first_slot)
                           : list_slots(simd, found, bin, page->first_slot, out);
        }
    }
}

std::size_t SlotList::sort(const View& view, const Silhouette& silhouette, PageSpan live) {
    const bool is_one_stretch = !live.empty() && silhouette.level_pixels.empty();
    if (const std::optional<float> depth = is_one_stretch ? only_depth(view, live) : std::nullopt) {
        sorted_ = seen(false, 0);
        mean_depth_ = *depth;
        return 0;
    }

    by_depth_.clear();
    double sum = 0;
    for (const Page* page : live) {
        std::uint32_t slot = page->first_slot;
        for (const LocalToWorld& matrix : page->rows.matrices) {
            if (bins::is_seen(bins_[slot])) {
                const float depth = glm::dot(matrix.value * vec4(silhouette.center, 1) - view.eye, view.forward);
                by_depth_.add(slot, depth);
                sum += depth;
            }
            ++slot;
        }
    }
    in_order_.resize(by_depth_.size());
    by_depth_.sort_into(in_order_);
    mean_depth_ = in_order_.empty() ? 0 : static_cast<float>(sum / static_cast<double>(in_order_.size()));

    const Range before = std::exchange(sorted_, {starts_[bins::hidden], static_cast<std::uint32_t>(in_order_.size())});
    const auto kept = list_.begin() + sorted_.first;
    if (before.first == sorted_.first && std::equal(in_order_.begin(), in_order_.end(), kept)) return 0;
    std::ranges::copy(in_order_, kept);
    return send(sorted_);
}

std::size_t SlotList::send(Range range) {
    const auto bytes = std::as_bytes(std::span(list_).subspan(range.first, range.count));
    if (!bytes.empty()) buffer_->write(range.first * sizeof(std::uint32_t), bytes);
    return bytes.size();
}

bool SlotList::casts_any() const {
    for (int level = 0; level < bins::levels; ++level) {
        if (casting(false, level).count + casting(true, level).count > 0) return true;
    }
    return false;
}

}  // namespace shoal::detail
