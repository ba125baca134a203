#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shoal::detail {

/// The element of a table that grows, with default values, to hold any index that it is asked for.
template <class T>
T& grow_to(std::vector<T>& table, std::size_t index) {
    if (index >= table.size()) [[unlikely]] {
        table.resize(index + 1);
    }
    return table[index];
}

/// A set of small numbers, such as entity indices, that lists them in the order of their insertion. Clearing it costs
/// only as much as it holds.
class IndexSet {
public:
    /// Returns false if the index was there already.
    bool insert(std::uint32_t index) {
        std::uint8_t& mark = grow_to(marks_, index);
        if (mark != 0) return false;
        mark = 1;
        items_.push_back(index);
        return true;
    }

    bool contains(std::uint32_t index) const { return index < marks_.size() && marks_[index] != 0; }

    void clear() {
        for (const std::uint32_t index : items_) marks_[index] = 0;
        items_.clear();
    }

    std::size_t size() const { return items_.size(); }
    /// The members, until the next `insert`.
    std::span<const std::uint32_t> items() const { return items_; }

private:
    std::vector<std::uint32_t> items_;
    std::vector<std::uint8_t> marks_;
};

}  // namespace shoal::detail
