#pragma once

#include <shoal/ecs/chunk.hpp>
#include <shoal/ecs/detail/query_state.hpp>

namespace shoal::detail {

/// Iterates over the chunks of a query whose first row is in [begin, end), counting rows in the query's order. Chunks
/// that a change filter or the enable bits rule out are skipped.
class QueryCursor {
public:
    /// With `join`, one step of the cursor covers as many chunks as are contiguous in memory.
    QueryCursor(const QueryView& view, std::size_t begin, std::size_t end, bool join);

    /// Advances to the next chunk, or returns false at the end. Unless `arrays` is null, the array of each fetched term
    /// is stored there, and the columns that the query writes get a new change version.
    bool next(void** arrays);

    const Chunk& chunk() const { return chunk_; }

private:
    bool has_changed(const ChunkHeader& header) const;
    bool make_mask(const ChunkHeader& header);
    void fetch(const ChunkHeader& header, std::size_t chunks, void** arrays) const;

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
