#pragma once

#include <shoal/ecs/entity.hpp>

#include <span>

namespace shoal {

/// The entities of one chunk, for a function given to `Query::each_chunk`.
struct Chunk {
    std::span<const Entity> entities;
    /// How many of the query's entities come before these. With it, parallel chunks can each fill their own part of
    /// one flat array.
    std::size_t first = 0;

    std::size_t size() const { return entities.size(); }
};

}  // namespace shoal
