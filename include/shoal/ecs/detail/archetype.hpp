#pragma once

#include <shoal/core/detail/pages.hpp>
#include <shoal/ecs/detail/type_map.hpp>
#include <shoal/ecs/entity.hpp>

#include <span>
#include <vector>

namespace shoal::detail {

inline constexpr std::size_t chunk_bytes = 16 * 1024;

using TypeList = std::span<const TypeInfo* const>;

/// Where one array lies among the 16 KiB of a chunk.
struct Strip {
    std::uint32_t offset = 0;
    /// Padded to a cache line.
    std::uint32_t bytes = 0;
};

/// The storage of one component in an archetype.
struct Column {
    const TypeInfo* type = nullptr;
    Strip strip;
    std::size_t size = 0;
    /// Whether its values are moved by copying bytes, and need no destructor.
    bool plain = true;
};

struct Archetype;

/// A chunk is one of the 1 to 128 that share a slab. The slab is laid out by column: first the entity ids of all its
/// chunks, then all their arrays of the first component, and so on. A loop over chunks therefore reads each component
/// as one long stream, which the hardware prefetches as it would a std::vector.
struct ChunkSlot {
    std::byte* slab = nullptr;
    Archetype* archetype = nullptr;
    std::uint32_t slab_chunks = 0;
    std::uint32_t index_in_slab = 0;

    std::byte* array(Strip strip) const { return slab + (strip.offset * slab_chunks + strip.bytes * index_in_slab); }
    std::byte* value(const Column& column, std::size_t row) const { return array(column.strip) + row * column.size; }
    Entity* entities() const;
};

/// All entities with one set of components. They are kept dense: every chunk but the last is full, so their order
/// does not depend on how many fit in a chunk.
struct Archetype {
    /// Lays out a chunk for these components.
    explicit Archetype(TypeList components);

    bool has(const TypeInfo& type) const { return strips.find(type) != nullptr; }
    std::size_t size() const { return used_chunks == 0 ? 0 : (used_chunks - 1) * std::size_t{capacity} + last_rows; }
    std::uint32_t rows_in(std::size_t chunk) const { return chunk + 1 == used_chunks ? last_rows : capacity; }

    /// A tag's strip is empty.
    TypeMap<Strip> strips;
    Strip entity_strip;
    /// Entities in a full chunk.
    std::uint32_t capacity = 0;
    /// Whether no array is padded, so that those of neighbouring chunks in a slab join into one.
    bool seamless = false;

    /// Ids of its chunks in order, the spare ones last.
    std::vector<std::uint32_t> chunks;
    std::uint32_t used_chunks = 0;
    /// Entities in the last used chunk. With no chunk in use, `capacity`: either way, "full" means "add a chunk".
    std::uint32_t last_rows = 0;
    std::vector<Pages> slabs;

    /// Every component, and those that are not tags.
    std::vector<const TypeInfo*> types;
    std::vector<Column> columns;
    /// The archetype with one component more, or less, for each that has been asked for.
    TypeMap<Archetype*> toggled;
};

inline Entity* ChunkSlot::entities() const { return reinterpret_cast<Entity*>(array(archetype->entity_strip)); }

}  // namespace shoal::detail
