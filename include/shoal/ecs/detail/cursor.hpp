#pragma once

#include <shoal/ecs/chunk.hpp>
#include <shoal/ecs/detail/query_state.hpp>

namespace shoal::detail {

/// Walks the chunks of a query whose first row is in [begin, end), counting rows in the query's order. It passes over
/// those that a filter rules out.
class Cursor {
public:
    /// With `join`, a step covers as many chunks as lie end to end in memory.
    Cursor(const QueryView& view, std::size_t begin, std::size_t end, bool join);

    /// Moves on, or returns false at the end. Unless `arrays` is null, it stores the array of each fetched term there,
    /// and notes the writes.
    bool next(void** arrays);

    const Chunk& chunk() const { return chunk_; }

private:
    bool has_changed(const ChunkSlot& slot) const;
    bool make_mask(const ChunkSlot& slot);
    void fetch(const ChunkSlot& slot, std::size_t chunks, void** arrays) const;

    const QueryView& view_;
    const QueryState& query_;
    std::uint32_t match_;
    std::size_t next_chunk_ = 0;
    std::size_t position_ = 0;
    std::size_t end_;
    bool join_;
    Chunk chunk_;
    std::uint64_t mask_[words_for(max_chunk_rows)];
};

}  // namespace shoal::detail
