#pragma once

#include <memory>

#include "ecs/schedule_progress.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {

/// The contents of a snapshot. It depends on nothing in its world, so it may outlive that and go into another.
struct Image {
    struct Piece : ValueArray {
        /// With the heap memory that the reflected fields of its values own.
        std::size_t all_bytes = 0;
    };

    /// One array of a world, in pieces that other images may share.
    using Pieces = std::vector<std::shared_ptr<Piece>>;

    struct Array {
        const TypeInfo* type = nullptr;
        /// One for each entity, or for each chunk.
        Pieces values;
        Pieces bits;
        /// A shared value never changes, so an image holds it and copies nothing.
        SharedValue shared;
        std::size_t shared_bytes = 0;
    };

    /// One archetype that has entities.
    struct Table {
        /// The id of its archetype, to find the same table in the next image of the same world.
        std::uint64_t origin = 0;
        std::size_t rows = 0;
        Pieces entities;
        std::vector<Array> arrays;
        /// For each chunk: the rank of its last rearranging, then that of the last write to each array.
        std::vector<ScheduleProgress::Rank> ranks;
    };

    std::vector<Table> tables;
    /// With the ids in the tables, these say all that the entity table does.
    Pieces unused_ids;
    /// One piece each.
    Pieces singletons;
    ScheduleProgress progress;

    /// Every write before the capture is at or before this.
    Version taken = 0;
    std::size_t bytes = 0;
    /// Those that it does not share with the image before it.
    std::size_t own_bytes = 0;
};

/// Overwrites `image`, unless there is an error. `previous` is null, or an earlier image of this world to share with.
Status capture(World& world, Image& image, const Image* previous);

void restore(const Image& image, World& world);

// For a Speculation: the entities alone, of one and the same world.

/// Leaves out the values that cannot be copied.
void capture_entities(const World& world, Image& image);
/// The caller has put in the values that were left out, and all are moved from. What has not been written since the
/// capture keeps its version.
void restore_entities(const Image& image, World& world);

/// One array of an archetype, across its chunks.
struct Lane {
    const Archetype& archetype;
    Strip strip;
    std::size_t value_size;
    /// Zero for one for each entity.
    std::uint32_t values_a_chunk = 0;

    static Lane of_entities(const Archetype& archetype) { return {archetype, archetype.entity_strip, sizeof(Entity)}; }
    static Lane of_values(const Archetype& archetype, const Column& column) {
        return {archetype, column.site.values, column.type->size, column.type->kind == ComponentKind::chunk ? 1U : 0U};
    }
    static Lane of_bits(const Archetype& archetype, const Column& column) {
        return {archetype,
                {column.site.bits_offset, archetype.bits_bytes},
                sizeof(std::uint64_t),
                static_cast<std::uint32_t>(words_for(archetype.capacity))};
    }

    /// A piece is the first chunk, or eight of the later ones. That is never more than one slab, and long enough to
    /// copy at the full speed of memory.
    static constexpr std::size_t chunks_a_piece = 8;
    std::size_t piece_count() const { return (archetype.used_chunks + 2 * chunks_a_piece - 2) / chunks_a_piece; }
    std::size_t first_chunk_of(std::size_t piece) const {
        return std::min<std::size_t>(piece == 0 ? 0 : 1 + (piece - 1) * chunks_a_piece, archetype.used_chunks);
    }

    std::size_t values_in(std::size_t piece) const {
        const std::size_t chunks = first_chunk_of(piece + 1) - first_chunk_of(piece);
        if (values_a_chunk != 0) return chunks * values_a_chunk;
        return (chunks - 1) * archetype.capacity + archetype.rows_in(first_chunk_of(piece + 1) - 1);
    }

    /// Calls `visit(address, count)` for each stretch of a piece's values that has no padding in it.
    template <class F>
    void each_stretch(const Storage& storage, std::size_t piece, const F& visit) const {
        const std::size_t in_full_chunk = values_a_chunk != 0 ? values_a_chunk : archetype.capacity;
        std::byte* address = storage.chunk(archetype.chunks[first_chunk_of(piece)]).array(strip);
        std::size_t left = values_in(piece);
        if (in_full_chunk * value_size == strip.bytes) return visit(address, left);
        for (; left > in_full_chunk; left -= in_full_chunk, address += strip.bytes) visit(address, in_full_chunk);
        visit(address, left);
    }
};

}  // namespace shoal::detail
