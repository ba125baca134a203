#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace shoal::detail::nav {

/// The open list of a search: a binary heap of nodes by cost. Equal costs go by the node's number, so the order is the
/// same in every standard library.
class Frontier {
public:
    bool empty() const { return heap_.empty(); }
    void clear() { heap_.clear(); }

    /// Adds a node, perhaps once more. `cost` is not negative, so its bits sort as it does.
    void push(float cost, std::uint32_t node) {
        heap_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32 | node);
        std::ranges::push_heap(heap_, std::greater());
    }

    std::uint32_t pop() {
        std::ranges::pop_heap(heap_, std::greater());
        const auto node = static_cast<std::uint32_t>(heap_.back());
        heap_.pop_back();
        return node;
    }

private:
    std::vector<std::uint64_t> heap_;
};

}  // namespace shoal::detail::nav
