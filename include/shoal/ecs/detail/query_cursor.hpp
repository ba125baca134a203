#pragma once

#include <shoal/ecs/chunk.hpp>
#include <shoal/ecs/detail/query_state.hpp>

namespace shoal::detail {

/// Iterates over the chunks of a query whose first row is in [begin, end), counting rows in the query's order. Chunks
/// that a change filter or a mask rules out are skipped.
class QueryCursor {
public:
    /// With `join`, one step of the cursor covers as many chunks as are contiguous in memory, and a mask that has every
    /// row is left out.
    QueryCursor(const QueryView& view, std::size_t begin, std::size_t end, bool join);
    QueryCursor(const QueryCursor&) = delete;
    QueryCursor& operator=(const QueryCursor&) = delete;
    ~QueryCursor();

    /// Advances to the next chunk, or returns false at the end. Unless `arrays` is null, the array of each fetched term
    /// is stored there, and the columns that the query writes get a new change version. In place of the array of a
    /// sparse column stands its SparseChunk, or null; and for `Term::Match::of_target`, the cursor itself.
    bool next(void** arrays) { return (match_ != QueryState::none || !selected_.empty()) && advance(arrays); }

    const Chunk& chunk() const { return chunk_; }
    const Storage& storage() const { return query_.storage(); }

private:
    bool advance(void** arrays);
    bool next_selected(void** arrays);
    bool has_changed(const ChunkHeader& header) const;
    bool make_mask(const ChunkHeader& header, const RowMask& allowed);
    void fetch(const ChunkHeader& header, std::size_t chunks, void** arrays);

    const QueryView& view_;
    const QueryState& query_;
    std::uint32_t match_ = QueryState::none;
    std::size_t next_chunk_ = 0;
    std::size_t position_ = 0;
    std::size_t end_;
    bool join_;
    Chunk chunk_;
    RowMask mask_;
    /// The column of `QueryState::required_sparse_`, or null.
    const SparseColumn* required_ = nullptr;
    /// If the query filters by target, the chunks that are yet to be visited.
    std::span<const SelectedChunk> selected_;
    std::vector<SelectedChunk> own_selection_;
};

}  // namespace shoal::detail
