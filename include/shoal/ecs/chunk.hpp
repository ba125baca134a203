#pragma once

#include <shoal/ecs/detail/bit.hpp>
#include <shoal/ecs/entity.hpp>

#include <span>

namespace shoal {

/// The entities of one chunk, for a function given to `Query::each_chunk`.
struct Chunk {
    std::span<const Entity> entities;
    /// How many of the query's rows come before this chunk. With this offset, parallel chunks can each fill their own
    /// part of one flat array of `Query::row_count` elements.
    std::size_t first = 0;
    /// A bit for each row, lowest first, set where its enableable and sparse components and its pairs let the entity
    /// match. Empty if the query asks about none of those that the chunk can have.
    std::span<const std::uint64_t> mask;

    std::size_t size() const { return entities.size(); }

    /// Whether the entity in `row` passes the query's mask.
    bool matches(std::size_t row) const {
        return mask.empty() || (mask[row / detail::word_bits] >> row % detail::word_bits & 1) != 0;
    }
};

namespace detail {
template <class T>
using RowMaker = T (*)(void* const* arrays, std::size_t row);
}

/// What `Query::each_chunk` passes for an aspect, a Toggle, a PairsOf or a sparse component: one T for each row, made
/// when it is asked for.
template <class T>
class Rows {
public:
    Rows(detail::RowMaker<T> make, void* const* arrays, std::size_t size) : make_(make), arrays_(arrays), size_(size) {}

    T operator[](std::size_t row) const { return make_(arrays_, row); }
    std::size_t size() const { return size_; }

private:
    detail::RowMaker<T> make_;
    void* const* arrays_;
    std::size_t size_;
};

}  // namespace shoal
