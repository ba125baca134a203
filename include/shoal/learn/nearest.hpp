#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace shoal {

/// Keeps the `count` nearest of the items that it is offered, for an observation of a fixed size (k nearest
/// neighbours).
template <class Item, std::size_t count>
class Nearest {
public:
    Nearest() { distances_.fill(INFINITY); }

    /// Any measure that grows with the distance will do. Of two items at one distance, the earlier comes first.
    void offer(float distance, const Item& item) {
        if (!(distance < distances_.back())) return;
        const auto place = std::ranges::upper_bound(distances_, distance) - distances_.begin();
        std::shift_right(distances_.begin() + place, distances_.end(), 1);
        std::shift_right(items_.begin() + place, items_.end(), 1);
        distances_[place] = distance;
        items_[place] = item;
    }

    /// The items, nearest first, and then default values if there were too few.
    const std::array<Item, count>& items() const { return items_; }

private:
    std::array<float, count> distances_;
    std::array<Item, count> items_{};
};

}  // namespace shoal
