#pragma once

#include <shoal/core/detail/pages.hpp>
#include <shoal/ecs/detail/bit.hpp>
#include <shoal/ecs/detail/type_map.hpp>
#include <shoal/ecs/entity.hpp>

#include <memory>
#include <span>
#include <vector>

namespace shoal::detail {

inline constexpr std::size_t chunk_bytes = 16 * 1024;
inline constexpr std::size_t max_chunk_rows = chunk_bytes / sizeof(Entity);

using TypeList = std::span<const TypeInfo* const>;

/// A reading of a world's clock, which moves on whenever someone wants to hear of later changes.
using Version = std::uint64_t;

/// The bytes from one entity's value to the next's. Zero where entities have none of their own.
constexpr std::size_t stride_of(const TypeInfo& type) {
    return type.kind == ComponentKind::shared || type.kind == ComponentKind::chunk ? 0 : type.size;
}

/// Where one array lies among the 16 KiB of a chunk.
struct Strip {
    std::uint16_t offset = 0;
    /// Padded to a cache line.
    std::uint16_t bytes = 0;
};

/// Where an archetype keeps one component.
struct Site {
    /// Empty for a tag or a shared component.
    Strip values;
    /// Where the bits of an enableable component begin.
    std::uint16_t bits_offset = 0;
    /// Its index among the archetype's columns.
    std::uint16_t column = 0;
};

/// Holds a world's single copy of one value of a shared component, which never changes.
using SharedValue = std::shared_ptr<const void>;

/// One component of an archetype, with its value if it is shared.
struct Part {
    const TypeInfo* type = nullptr;
    SharedValue shared = nullptr;
};

/// Whether one entity with these components fits in a chunk. An Archetype fails a check if not.
bool fits_a_chunk(std::span<const Part> parts);

/// A part, laid out.
struct Column : Part {
    Site site;
    std::uint32_t stride = 0;
    /// Whether its values are moved by copying bytes, and need no destructor.
    bool plain = true;
    /// Whether its values may hold an Entity.
    bool refers = false;
    /// Its array in the archetype's last used chunk, which every structural change touches.
    std::byte* tail = nullptr;

    std::byte* in_tail(std::size_t row) const { return tail + row * stride; }
};

struct Archetype;
class QueryState;

/// An archetype's entry among the matches of one query.
struct Listing {
    QueryState* query;
    std::uint32_t match;
};

/// The way from one archetype to another, worked out once for all the entities that take it.
struct Route {
    Archetype* target = nullptr;
    /// For each of the source's `arrays`, that column of the target. Null if it has none.
    std::vector<const Column*> landings;
    /// The column of the component that is added, where that is the point of the route.
    const Column* gained = nullptr;
};

/// A chunk is one of the 1 to 128 that share a slab. The slab is laid out by column: first the entity ids of all its
/// chunks, then all their arrays of the first component, and so on. A loop over chunks therefore reads each component
/// as one long stream, which the hardware prefetches as it would a std::vector.
struct ChunkSlot {
    std::byte* slab = nullptr;
    Archetype* archetype = nullptr;
    std::uint16_t slab_chunks = 0;
    std::uint16_t index_in_slab = 0;
    /// Among its archetype's chunks.
    std::uint32_t index = 0;
    /// When an entity last came or went, which counts as a write to every column.
    Version rearranged = 0;

    std::byte* array(Strip strip) const {
        return slab + (std::uint32_t{strip.offset} * slab_chunks + std::uint32_t{strip.bytes} * index_in_slab);
    }
    std::byte* value(const Column& column, std::size_t row) const {
        return array(column.site.values) + row * column.stride;
    }
    Entity* entities() const;
    /// Those of rows that are not in use are set, so a new entity starts enabled at no cost.
    std::uint64_t* bits(Site site) const;
    /// When a column was last handed out for writing. Jobs may share it, so use it through std::atomic_ref.
    Version& written(Site site) const;
};

/// All entities with one set of components and shared values. They are kept dense: every chunk but the last is full, so
/// their order does not depend on how many fit in a chunk.
struct Archetype {
    /// Lays out a chunk for these components.
    explicit Archetype(std::span<const Part> parts);
    Archetype(const Archetype&) = delete;
    Archetype& operator=(const Archetype&) = delete;

    bool has(const TypeInfo& type) const { return sites.find(type) != nullptr; }
    /// For a type that it has.
    const Column& column(const TypeInfo& type) const { return columns[sites.find(type)->column]; }
    const Column* column_or_null(const TypeInfo& type) const { return has(type) ? &column(type) : nullptr; }
    std::size_t size() const { return used_chunks == 0 ? 0 : (used_chunks - 1) * std::size_t{capacity} + last_rows; }
    std::uint32_t rows_in(std::size_t chunk) const { return chunk + 1 == used_chunks ? last_rows : capacity; }

    /// Whether destroying or copying one of its entities concerns nothing but that entity's row.
    bool simple() const { return !(watched || related || has_cleanup); }

    TypeMap<Site> sites;
    Strip entity_strip;
    std::uint16_t bits_bytes = 0;
    std::uint16_t column_count = 0;
    /// Entities in a full chunk.
    std::uint32_t capacity = 0;
    /// Whether no array is padded, so that those of neighbouring chunks in a slab join into one.
    bool seamless = false;

    /// Whether a row is nothing but bytes to copy: every column is plain, and none has enable bits.
    bool plain = true;
    /// Whether one of its components has a hook.
    bool watched = false;
    /// Whether it has Linked, Parent or Children.
    bool related = false;
    bool has_cleanup = false;
    /// Whether it has Destroyed or Parked, so that its entities are not alive.
    bool dead = false;
    /// Whether one of its columns `refers`.
    bool refers = false;
    /// Whether it has a shared component. Only then may it be freed, once it is empty.
    bool shares = false;

    std::uint32_t used_chunks = 0;
    /// Entities in the last used chunk. With no chunk in use, `capacity`: either way, "full" means "add a chunk".
    std::uint32_t last_rows = 0;
    /// The id of the last used chunk, and its entities.
    std::uint32_t tail = 0;
    Entity* tail_entities = nullptr;
    /// Ids of its chunks in order, the spare ones last.
    std::vector<std::uint32_t> chunks;
    /// For each chunk, one for each column.
    std::vector<Version> written;

    /// Every component; the first of them, which have a value for each entity; and those with a bit for each.
    std::vector<Column> columns;
    std::span<const Column> arrays;
    std::vector<Column> switches;

    /// No other archetype of its world has had this number, though one may have had its address.
    std::uint64_t id = 0;
    /// Counts up over the world's archetypes, each time that an empty one gains an entity. It is their order.
    std::uint64_t occupied_since = 0;
    std::vector<Listing> listings;

    /// Routes that have been asked for: to one component more, to one less, and to the instances of its entities.
    TypeMap<Route> with;
    TypeMap<Route> without;
    Route to_instances;
};

inline Entity* ChunkSlot::entities() const { return reinterpret_cast<Entity*>(array(archetype->entity_strip)); }

inline std::uint64_t* ChunkSlot::bits(Site site) const {
    return reinterpret_cast<std::uint64_t*>(array({site.bits_offset, archetype->bits_bytes}));
}

inline Version& ChunkSlot::written(Site site) const {
    return archetype->written[std::size_t{index} * archetype->column_count + site.column];
}

}  // namespace shoal::detail
