#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shoal::detail {

/// Sorts slots back to front, for alpha blending, with a radix sort. Slots of one depth stay in the order of adding.
class DepthSort {
public:
    void clear() { items_.clear(); }
    void add(std::uint32_t slot, float depth);
    std::size_t size() const { return items_.size(); }

    /// Writes the sorted slots to `out`, which must have room for `size()` of them.
    void sort_into(std::span<std::uint32_t> out);

private:
    struct Item {
        std::uint32_t key;
        std::uint32_t slot;
    };

    std::vector<Item> items_;
    std::vector<Item> spare_;
};

}  // namespace shoal::detail
