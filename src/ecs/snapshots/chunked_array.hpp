#pragma once

#include <shoal/ecs/detail/storage.hpp>

#include <algorithm>

namespace shoal::detail {

/// One array of an archetype (its ids, or a column's values or enable bits) across all chunks, divided into the blocks
/// of a snapshot.
struct ChunkedArray {
    const Archetype& archetype;
    ChunkRegion region;
    std::size_t value_size;
    /// How many values each chunk has, or zero if the array has one value for each entity.
    std::uint32_t values_per_chunk = 0;

    static ChunkedArray of_entities(const Archetype& archetype) {
        return {archetype, archetype.entity_region, sizeof(Entity)};
    }
    static ChunkedArray of_values(const Archetype& archetype, const Column& column) {
        return {archetype, column.layout.values, column.type->size,
                column.type->kind == ComponentKind::chunk ? 1U : 0U};
    }
    static ChunkedArray of_bits(const Archetype& archetype, const Column& column) {
        return {archetype,
                {column.layout.bits_offset, archetype.bits_bytes},
                sizeof(std::uint64_t),
                static_cast<std::uint32_t>(words_for(archetype.capacity))};
    }

    /// The first block is one chunk, and each later block this many. A block therefore never spans two slabs, and is
    /// long enough to copy at the full speed of memory.
    static constexpr std::size_t chunks_per_block = 8;
    std::size_t block_count() const { return (archetype.used_chunks + 2 * chunks_per_block - 2) / chunks_per_block; }
    std::size_t first_chunk_of(std::size_t block) const {
        return std::min<std::size_t>(block == 0 ? 0 : 1 + (block - 1) * chunks_per_block, archetype.used_chunks);
    }

    std::size_t values_in(std::size_t block) const {
        const std::size_t chunks = first_chunk_of(block + 1) - first_chunk_of(block);
        if (values_per_chunk != 0) return chunks * values_per_chunk;
        return (chunks - 1) * archetype.capacity + archetype.rows_in(first_chunk_of(block + 1) - 1);
    }

    /// Calls `visit(address, count)` for each contiguous range of a block's values, skipping the padding between
    /// chunks.
    template <class F>
    void each_contiguous(const Storage& storage, std::size_t block, const F& visit) const {
        const std::size_t in_full_chunk = values_per_chunk != 0 ? values_per_chunk : archetype.capacity;
        std::byte* address = storage.chunk(archetype.chunks[first_chunk_of(block)]).array(region);
        std::size_t left = values_in(block);
        if (in_full_chunk * value_size == region.bytes) return visit(address, left);
        for (; left > in_full_chunk; left -= in_full_chunk, address += region.bytes) visit(address, in_full_chunk);
        visit(address, left);
    }
};

}  // namespace shoal::detail
