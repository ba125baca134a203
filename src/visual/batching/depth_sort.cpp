#include "visual/batching/depth_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace shoal::detail {

void DepthSort::add(std::uint32_t slot, float depth) {
    // Makes a key that falls with depth. Read as integers, positive floats rise with their value and negative ones
    // fall.
    const auto bits = std::bit_cast<std::uint32_t>(depth);
    items_.push_back({bits >> 31 != 0 ? bits : bits ^ 0x7FFF'FFFF, slot});
}

void DepthSort::sort_into(std::span<std::uint32_t> out) {
    spare_.resize(items_.size());
    std::uint32_t varying = 0;
    for (const Item item : items_) varying |= item.key ^ items_.front().key;
    for (int shift = 0; shift < 32; shift += 8) {
        if ((varying >> shift & 255) == 0) continue;
        std::array<std::uint32_t, 256> starts{};
        for (const Item item : items_) ++starts[item.key >> shift & 255];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const Item item : items_) spare_[starts[item.key >> shift & 255]++] = item;
        items_.swap(spare_);
    }
    std::ranges::transform(items_, out.begin(), &Item::slot);
}

}  // namespace shoal::detail
