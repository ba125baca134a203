#pragma once

#include <algorithm>
#include <array>

#include "spatial/kernels.hpp"

namespace shoal::detail {

/// Calls `visit(SlotRange)` for the points of `count` consecutive keys from `first`, which may lie outside the table:
/// once, or twice if they wrap round its end.
template <class Visit>
[[gnu::always_inline]] inline void visit_keys(const CellLayout& layout, const SortedPoints& points, std::int64_t first,
                                              std::int64_t count, const Visit& visit) {
    const std::int64_t size = layout.key_count;
    const auto slots = [&](std::int64_t begin, std::int64_t end) {
        return SlotRange{points.starts[std::clamp<std::int64_t>(begin, 0, size)],
                         points.starts[std::clamp<std::int64_t>(end, 0, size)]};
    };
    if (layout.wraps) {
        first &= size - 1;
        count = std::min(count, size);
        if (first + count > size) visit(slots(0, first + count - size));
    }
    visit(slots(first, first + count));
}

/// The slot ranges of the nine rows of cells around the cells with the keys from `first` to `last`. The ranges
/// ascend, and share no slot.
class NearbySlots {
public:
    [[gnu::always_inline]] NearbySlots(const CellLayout& layout, const SortedPoints& points, std::int64_t first,
                                       std::int64_t last) {
        const std::int64_t begin = first - CellLayout::reach_x;
        const std::int64_t count = last - first + 1 + std::int64_t{2} * CellLayout::reach_x;
        const std::int64_t stride_y = layout.stride_y;
        const std::int64_t stride_z = layout.stride_z;
        const auto each_row = [&](const auto& visit) {
            for (std::int64_t z = -1; z <= 1; ++z) {
                for (std::int64_t y = -1; y <= 1; ++y) visit(begin + y * stride_y + z * stride_z);
            }
        };

        // Most groups lie well inside a dense grid, where no row needs clamping or overlaps another.
        const bool apart = !layout.wraps && count <= stride_y && 3 * stride_y <= stride_z;
        if (apart && begin >= stride_y + stride_z && begin + count + stride_y + stride_z <= layout.key_count) {
            each_row([&](std::int64_t key) { ranges_[size_++] = {points.starts[key], points.starts[key + count]}; });
            return;
        }

        each_row([&](std::int64_t key) {
            visit_keys(layout, points, key, count, [&](SlotRange range) { ranges_[size_++] = range; });
        });
        if (layout.wraps) std::ranges::sort(std::span(ranges_).first(size_), {}, &SlotRange::begin);
        std::uint32_t covered = 0;
        for (SlotRange& range : std::span(ranges_).first(size_)) {
            range.begin = std::max(range.begin, covered);
            covered = range.end = std::max(range.end, covered);
        }
    }

    std::span<const SlotRange> ranges() const { return std::span(ranges_).first(size_); }

private:
    /// One range for each of the nine rows, or two where a row wraps round the end of the table.
    std::array<SlotRange, 18> ranges_;
    std::size_t size_ = 0;
};

}  // namespace shoal::detail
