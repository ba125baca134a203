#pragma once

#include <shoal/core/detail/pages.hpp>
#include <shoal/ecs/detail/bit.hpp>
#include <shoal/ecs/detail/type_map.hpp>
#include <shoal/ecs/entity.hpp>

#include <memory>
#include <span>
#include <vector>

namespace shoal::detail {

/// The most bytes that the id and the components of one entity may take, with each rounded up to a cache line.
inline constexpr std::size_t max_entity_bytes = 16 * 1024;

using TypeList = std::span<const TypeInfo* const>;

/// A change version: a reading of a world's change clock, which advances each time that a checkpoint is taken.
using Version = std::uint64_t;

/// The bytes from one entity's value of a component to the next entity's. Zero for tags, and for shared and chunk
/// components.
constexpr std::size_t stride_of(const TypeInfo& type) {
    return type.kind == ComponentKind::shared || type.kind == ComponentKind::chunk ? 0 : type.size;
}

/// The byte range that one array takes within a chunk.
struct ChunkRegion {
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
};

/// The array of a chunk's entity ids, which comes first.
inline constexpr ChunkRegion entity_region{0, chunk_rows * sizeof(Entity)};

/// Where an archetype keeps one component's values and enable bits in each chunk.
struct ColumnLayout {
    /// The array of the component's values, a whole number of cache lines. Empty for a tag or a shared component.
    ChunkRegion values;
    /// The offset in the chunk of the enable bits, if the component is enableable.
    std::uint32_t bits_offset = 0;
    /// The component's index in `Archetype::columns`.
    std::uint32_t column = 0;
};

/// A reference to one interned value of a shared component. A world has one copy of each such value, which never
/// changes.
using SharedValue = std::shared_ptr<const void>;

/// One element of an archetype's signature: a component type, with its value if the component is shared.
struct ComponentKey {
    const TypeInfo* type = nullptr;
    SharedValue shared = nullptr;
};

/// Whether one entity with these components is within `max_entity_bytes`. Constructing a larger Archetype fails a
/// check.
bool fits_a_chunk(std::span<const ComponentKey> keys);

/// One component of an archetype, with its place in the archetype's chunks.
struct Column : ComponentKey {
    ColumnLayout layout;
    std::uint32_t stride = 0;
    /// Whether the component is trivially copyable: its values are moved by copying bytes, and need no destructor.
    bool trivial = true;
    /// Whether the component's values may contain an Entity.
    bool holds_entities = false;
    /// The column's array in the archetype's last used chunk, cached since every structural change touches that chunk.
    std::byte* tail = nullptr;

    std::byte* in_tail(std::size_t row) const { return tail + row * stride; }
};

struct Archetype;
class QueryState;
class SparseColumn;

/// Leads from an archetype to its entry in one query's list of matches.
struct QueryMatchRef {
    QueryState* query;
    std::uint32_t match;
};

/// An edge of the archetype graph: how a row moves from one archetype to another, cached for all entities that make
/// that move.
struct ArchetypeEdge {
    Archetype* target = nullptr;
    /// For each column in the source archetype's `arrays`, the target's column of the same type, or null if the target
    /// has none.
    std::vector<const Column*> target_columns;
    /// On an edge that adds one component, the target's column for that component. Null on other edges.
    const Column* added = nullptr;
};

/// How a pooled entity that waits in one archetype takes the values of a prefab, cached for all that do so.
struct Revival {
    /// The `Archetype::id` of the prefab's archetype, or 0 if nothing is cached.
    std::uint64_t prefab_id = 0;
    /// The edge to the archetype of the loans. Its target is null if the entity needs more than new values.
    ArchetypeEdge edge;
    /// For each column in the waiting archetype's `arrays`, the prefab's column, or null for the one that is kept.
    std::vector<const Column*> prefab_columns;
};

/// Describes one chunk, whose data lies in a slab of one or more chunks. A slab is laid out by column (structure of
/// arrays): first the entity ids of all its chunks, then all their arrays of the first component, and so on. A loop
/// over chunks therefore reads each component as one long stream, which the hardware prefetches as it would a
/// std::vector.
struct ChunkHeader {
    std::byte* slab = nullptr;
    Archetype* archetype = nullptr;
    std::uint16_t slab_chunks = 0;
    std::uint16_t index_in_slab = 0;
    /// The chunk's position in `Archetype::chunks`.
    std::uint32_t index = 0;
    /// The change version at which an entity last entered or left the chunk. That counts as a write to every column.
    Version rearranged = 0;

    std::byte* array(ChunkRegion region) const {
        return slab + (region.offset * slab_chunks + region.bytes * index_in_slab);
    }
    std::byte* value(const Column& column, std::size_t row) const {
        return array(column.layout.values) + row * column.stride;
    }
    Entity* entities() const { return reinterpret_cast<Entity*>(array(entity_region)); }
    /// The chunk's number in its world, as an EntityLocation has it.
    std::uint32_t id() const;
    /// The enable bits of one column. The bits of unused rows are kept set, so a new entity starts enabled at no cost.
    std::uint64_t* bits(ColumnLayout layout) const {
        return reinterpret_cast<std::uint64_t*>(array({layout.bits_offset, sizeof(RowMask)}));
    }
    /// The change version at which a column of this chunk was last handed out for writing. Jobs may share the version,
    /// so use it through std::atomic_ref.
    Version& written(ColumnLayout layout) const;
};

/// The table of all entities that have one set of components and shared values. The table is dense: every chunk but the
/// last is full.
struct Archetype {
    /// Makes an empty archetype with these components, and computes the layout of its chunks.
    explicit Archetype(std::span<const ComponentKey> keys);
    Archetype(const Archetype&) = delete;
    Archetype& operator=(const Archetype&) = delete;

    bool has(const TypeInfo& type) const { return layouts.find(type) != nullptr; }
    /// The column of `type`, which the archetype must have.
    const Column& column(const TypeInfo& type) const { return columns[layouts.find(type)->column]; }
    const Column* column_or_null(const TypeInfo& type) const { return has(type) ? &column(type) : nullptr; }
    std::size_t size() const { return used_chunks == 0 ? 0 : (used_chunks - 1) * std::size_t{chunk_rows} + last_rows; }
    std::uint32_t rows_in(std::size_t chunk) const { return chunk + 1 == used_chunks ? last_rows : chunk_rows; }

    /// Whether destroying or copying an entity of this archetype touches only its own row: no hooks, links, pairs or
    /// cleanup components are involved.
    bool simple() const { return !(has_hooks || has_links || has_pairs || cleanup_count > 0); }
    /// The change versions of one column, by the chunk's index.
    Version* written_of(std::uint32_t column) { return written.data() + std::size_t{column} * written_stride; }

    TypeMap<ColumnLayout> layouts;
    std::uint32_t column_count = 0;
    /// The size of one chunk.
    std::uint32_t chunk_bytes = 0;

    /// Whether a row can be moved by copying bytes: every column is trivial, none has enable bits, and none is sparse.
    bool trivial = true;
    /// Whether one of the archetype's components has an add or remove hook.
    bool has_hooks = false;
    /// Whether the archetype has Linked, Parent or Children.
    bool has_links = false;
    /// Whether one of `sparse_columns` is a relation's.
    bool has_pairs = false;
    /// The number of cleanup components.
    std::uint32_t cleanup_count = 0;
    /// Whether the archetype has Destroyed or Parked, so that its entities are not alive.
    bool dead = false;
    /// Whether the values of one of the archetype's columns may contain an Entity.
    bool holds_entities = false;
    /// Whether the archetype has a shared component. Only such archetypes are garbage-collected once they are empty.
    bool has_shared = false;

    std::uint32_t used_chunks = 0;
    /// The number of entities in the last used chunk, or `chunk_rows` if no chunk is in use. In both cases a value of
    /// `chunk_rows` means that the next entity needs a new chunk.
    std::uint32_t last_rows = chunk_rows;
    /// The id of the last used chunk, and the array of that chunk's entity ids.
    std::uint32_t tail = 0;
    Entity* tail_entities = nullptr;
    /// The ids of the archetype's chunks in order: first the used ones, then the spare ones.
    std::vector<std::uint32_t> chunks;
    /// The change versions of all columns, at `column * written_stride + chunk`.
    std::vector<Version> written;
    std::size_t written_stride = 0;

    /// Every component of the archetype. Those that have a value for each entity come first.
    std::vector<Column> columns;
    /// The leading `columns`, which have a value for each entity.
    std::span<const Column> arrays;
    /// Copies of the `columns` that have enable bits.
    std::vector<Column> enableable_columns;
    /// The sparse columns in which an entity of this archetype has ever had a value. That depends on history which no
    /// save holds, so the list and its order may choose a fast path, but must never affect a result.
    std::vector<SparseColumn*> sparse_columns;

    /// A number that is unique over the life of the world. The archetype's address is not, since archetypes are freed.
    std::uint64_t id = 0;
    /// A serial number that the archetype takes each time that it goes from empty to occupied. Queries visit archetypes
    /// in the order of this number.
    std::uint64_t occupied_since = 0;
    /// The cached queries that match this archetype.
    std::vector<QueryMatchRef> query_matches;

    /// The cached edges that add one component, by its type.
    TypeMap<ArchetypeEdge> with;
    /// The cached edges that remove one component, by its type.
    TypeMap<ArchetypeEdge> without;
    /// The cached edge to the archetype that instances of these entities get. Its target is null until the first use.
    ArchetypeEdge to_instances;
    Revival revival;
};

inline std::uint32_t ChunkHeader::id() const { return archetype->chunks[index]; }

inline Version& ChunkHeader::written(ColumnLayout layout) const { return archetype->written_of(layout.column)[index]; }

}  // namespace shoal::detail
