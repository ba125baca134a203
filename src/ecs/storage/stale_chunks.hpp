#pragma once

#include "ecs/storage/chunked_array.hpp"

namespace shoal::detail {

/// A moment at which a copy or a hash agreed with a world. The default is a moment that tells nothing.
struct Watermark {
    /// Every change since has a later version, unless it was written through a reference that was kept.
    Version at = 0;
    /// A column with this version or a later one may have been written through such a reference, since a reference
    /// lasts until the next structural change.
    Version lent_from = 0;

    static Watermark now(const Storage& storage) { return {storage.advance_clock(), storage.restructured()}; }
};

/// The number of chunks in a block, which is the unit in which snapshots copy and share.
inline constexpr std::size_t block_chunks = 8;
inline constexpr std::size_t block_rows = block_chunks * chunk_rows;

constexpr std::size_t blocks_for(std::size_t rows) { return (rows + block_rows - 1) / block_rows; }
constexpr std::size_t chunks_for(std::size_t rows) { return (rows + chunk_rows - 1) / chunk_rows; }
/// How many of a table's rows lie in one of its pieces of `size` rows.
constexpr std::size_t rows_in_piece(std::size_t rows, std::size_t piece, std::size_t size) {
    return std::min(rows - std::min(rows, piece * size), size);
}

/// Finds from change versions the chunks that may differ from a copy (dirty tracking).
class StaleChunks {
public:
    /// One bit for each chunk of a block.
    using Mask = std::uint8_t;
    static constexpr Mask all = 0xff;

    /// Turns to an archetype that had `old_rows` rows at `since`.
    void begin(const Storage& storage, const Archetype& archetype, Watermark since, std::size_t old_rows);

    /// The stale chunks of one array of that archetype, for each block that it has or had. A mask may have bits for
    /// chunks that do not exist. The result lasts until the next call.
    std::span<const Mask> of(const ChunkedArray& array);

    /// Fails a check for an array that has changed although no chunk of it was stale.
    [[noreturn]] static void fail_unnoticed(const ChunkedArray& array, const char* reader);

private:
    Watermark since_;
    std::vector<Mask> rearranged_;
    std::vector<Mask> stale_;
};

/// Calls `visit(chunk)` for each chunk whose version in one column is later than `since`.
template <class F>
void each_written_chunk(const Version* written, std::size_t count, Version since, const F& visit) {
    // Groups are tested through the signs of differences, which vectorises where 64-bit comparisons do not.
    constexpr std::size_t group = 16;
    for (std::size_t first = 0; first < count; first += group) {
        if (first + group <= count) {
            Version signs = 0;
            for (std::size_t i = 0; i < group; ++i) signs |= since - written[first + i];
            if (signs >> 63 == 0) continue;
        }
        for (std::size_t chunk = first; chunk < std::min(first + group, count); ++chunk) {
            if (written[chunk] > since) visit(chunk);
        }
    }
}

}  // namespace shoal::detail
