#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shoal::detail {

/// Puts slots in order from the furthest to the nearest. Those of one depth stay in the order of adding.
class DepthSort {
public:
    void clear() { items_.clear(); }
    void add(std::uint32_t slot, float depth);
    std::size_t size() const { return items_.size(); }

    /// `out` has room for them all.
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
