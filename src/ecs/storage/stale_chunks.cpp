#include "ecs/storage/stale_chunks.hpp"

#include <shoal/core/check.hpp>

namespace shoal::detail {
namespace {

void mark_stale(std::vector<StaleChunks::Mask>& masks, std::size_t chunk) {
    masks[chunk / block_chunks] |= static_cast<StaleChunks::Mask>(1U << chunk % block_chunks);
}

}  // namespace

void StaleChunks::begin(const Storage& storage, const Archetype& archetype, Watermark since, std::size_t old_rows) {
    since_ = since;
    const std::size_t rows = archetype.size();
    rearranged_.assign(blocks_for(std::max(rows, old_rows)), since.at == 0 ? all : 0);
    if (since.at == 0) return;
    for (std::size_t chunk = 0; storage.restructured() > since.at && chunk < archetype.used_chunks; ++chunk) {
        if (storage.chunk(archetype.chunks[chunk]).rearranged > since.at) mark_stale(rearranged_, chunk);
    }
    if (rows == old_rows) return;
    for (std::size_t chunk = std::min(rows, old_rows) / chunk_rows; chunk < chunks_for(std::max(rows, old_rows));
         ++chunk)
        mark_stale(rearranged_, chunk);
}

std::span<const StaleChunks::Mask> StaleChunks::of(const ChunkedArray& array) {
    if (since_.at == 0 || (!array.column() && !array.sparse())) return rearranged_;
    stale_ = rearranged_;
    Archetype& archetype = array.archetype();
    const Version unlent = std::max<Version>(since_.lent_from, 1) - 1;
    if (array.column()) {
        each_written_chunk(archetype.written_of(array.column()->layout.column), archetype.used_chunks, unlent,
                           [&](std::size_t chunk) { mark_stale(stale_, chunk); });
        return stale_;
    }
    for (std::size_t chunk = 0; chunk < archetype.used_chunks; ++chunk) {
        const SparseChunk& part = array.sparse_part(chunk);
        if (part.rearranged > since_.at || part.written > unlent) mark_stale(stale_, chunk);
    }
    return stale_;
}

void StaleChunks::fail_unnoticed(const ChunkedArray& array, const char* reader) {
    fail({"a ", array.type().name, " has been written through a reference that is const, or from before a structural ",
          "change, which ", reader, " cannot notice. Get the component again"});
}

}  // namespace shoal::detail
