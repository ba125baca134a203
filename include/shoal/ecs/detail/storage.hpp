#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/sparse_column.hpp>

#include <atomic>
#include <memory>

namespace shoal {
class JobSystem;
}

namespace shoal::detail {

class ArchetypeGraph;
class ChunkPool;
class QueryCache;
class RunningSystems;
class SharedValues;

/// Consecutive rows of one chunk.
struct RowRange {
    const ChunkHeader& chunk;
    std::uint32_t first;
    std::uint32_t count;

    std::span<const Entity> entities() const { return {chunk.entities() + first, count}; }
};

/// The archetype storage of a world: rows of untyped values in chunks, the sparse columns beside those, and the entity
/// table that leads to both. Hooks, cleanup, groups, parents and the rules of relations are left to StructuralChanges.
class Storage {
public:
    explicit Storage(JobSystem& job_system);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    EntityLocation locate(Entity entity) const { return entities_.locate(entity); }
    const ChunkHeader& chunk(std::uint32_t id) const { return chunks_[id]; }
    Archetype& archetype_at(EntityLocation location) const { return *chunks_[location.chunk()].archetype; }
    Archetype& archetype_of(Entity entity) const { return archetype_at(locate(entity)); }

    /// Whether an entity is alive. The remains of a destroyed entity, and one that waits in a pool, have a location but
    /// are not alive.
    bool alive(Entity entity) const {
        const EntityLocation location = locate(entity);
        return location && !archetype_at(location).dead;
    }

    /// Whether the entity at a location has a component, or is the source of a pair of a relation.
    [[gnu::always_inline]] bool has(EntityLocation location, const TypeInfo& type) const {
        if (!is_stored_sparsely(type.kind)) return archetype_at(location).has(type);
        const SparseColumn* const column = sparse_column(type);
        return column && has_row(column->chunk(location.chunk()).present, location.row());
    }

    /// The component at a location, or null if that entity has none. With `write`, the chunk's column counts as
    /// changed.
    [[gnu::always_inline]] void* find(EntityLocation location, const TypeInfo& type, bool write = false) const {
        if (type.kind == ComponentKind::sparse) {
            const SparseColumn* const column = sparse_column(type);
            std::byte* const value = column ? column->find(location, type.size) : nullptr;
            if (value && write) touch(column->chunk(location.chunk()).written);
            return value;
        }
        const ChunkHeader& header = chunks_[location.chunk()];
        const ColumnLayout* layout = header.archetype->layouts.find(type);
        if (!layout) return nullptr;
        if (type.kind == ComponentKind::shared)
            return const_cast<void*>(header.archetype->columns[layout->column].shared.get());
        if (write) touch(header, *layout);
        std::byte* value = header.array(layout->values) + location.row() * stride_of(type);
        if (!value) __builtin_unreachable();  // Spares the caller a second test.
        return value;
    }

    /// An entity's component T, or null. The call counts as a write unless T is const.
    template <class T>
    T* find(Entity entity) const {
        return static_cast<T*>(find(locate(entity), type_info<std::remove_const_t<T>>, !std::is_const_v<T>));
    }

    /// Calls `visit(type, value)` for each component at a location: those of its archetype, then the sparse ones. The
    /// order within each part differs between runs.
    template <class F>
    void each_component(EntityLocation location, const F& visit) const {
        const Archetype& archetype = archetype_at(location);
        for (const Column& column : archetype.columns) visit(*column.type, find(location, *column.type));
        each_sparse_component(location, visit);
    }
    template <class F>
    void each_sparse_component(EntityLocation location, const F& visit) const {
        // `visit` may enrol a column in another archetype, but never in this one, which has each of these already.
        for (const SparseColumn* column : archetype_at(location).sparse_columns) {
            void* const value = column->is_relation() ? nullptr : column->find(location);
            if (value) visit(column->component(), value);
        }
    }

    /// The enable bit of an entity's component, whose column then counts as changed. Fails a check if the entity lacks
    /// the component.
    [[gnu::always_inline]] Bit bit_to_write(Entity entity, const TypeInfo& type) const {
        const EntityLocation location = locate(entity);
        const ChunkHeader& header = chunks_[location.chunk()];
        const ColumnLayout* layout = header.archetype->layouts.find(type);
        if (!layout) fail_missing(entity, "switch", type);
        touch(header, *layout);
        return {header.bits(*layout), location.row()};
    }

    /// Marks one column of a chunk as changed, by giving it the present change version. Any thread may call this.
    void touch(const ChunkHeader& header, ColumnLayout layout) const { touch(header.written(layout)); }
    void touch(Version& version) const {
        const std::atomic_ref written(version);
        if (const Version time = now(); written.load(std::memory_order_relaxed) != time) {
            written.store(time, std::memory_order_relaxed);
        }
    }

    Version now() const { return clock_.load(std::memory_order_relaxed); }

    /// Advances the change clock. Returns a version that every write so far is at or before, and every later write
    /// after. Unrelated systems advance the clock too, so its readings depend on timing. The result of comparing two
    /// does not, since a reader and a writer of one component never overlap.
    Version advance_clock(Version steps = 1) const { return clock_.fetch_add(steps, std::memory_order_relaxed); }

    /// The change version at which an entity last entered or left any chunk. That ends every reference to a component.
    Version restructured() const { return restructured_; }

    /// Adds an entity in a new last row of the archetype. The caller constructs its values.
    Entity append(Archetype& archetype);
    /// Adds an entity to the edge's target, with the bytes of the row at `source`, whose archetype must be `trivial`.
    Entity append_copy(const ArchetypeEdge& edge, EntityLocation source);
    /// Adds `count` entities, a chunk at a time. `construct` is called for each range of rows before they have ids, and
    /// must leave no value behind if it throws. `done` is called once the entities exist.
    void append(Archetype& archetype, std::size_t count, FunctionRef<void(const RowRange&)> construct,
                FunctionRef<void(const RowRange&)> done);

    /// Visits the used rows of each chunk of an archetype, in order.
    void each_chunk(const Archetype& archetype, FunctionRef<void(const RowRange&)> visit) const;

    void erase(Entity entity, EntityLocation location);
    /// Destroys every entity of an archetype, which must not be empty.
    void erase_all(Archetype& archetype);

    /// Moves an entity along an edge to another archetype, and returns its new location. Components that the target
    /// lacks are destroyed, and those that only the target has are left unconstructed.
    EntityLocation move(const ArchetypeEdge& edge, Entity entity, EntityLocation from);
    /// Like `move`, for every entity of `source` in order. `source` must not be empty. `arrived` sees each range of new
    /// rows, and must not throw.
    void move_all(const ArchetypeEdge& edge, Archetype& source, FunctionRef<void(const RowRange&)> arrived);

    /// Like `move`, and gives the entity a new id, which it returns. The old id is dead afterwards.
    Entity move_as_new(const ArchetypeEdge& edge, Entity entity, EntityLocation from);
    /// Moves a pooled entity along `revival.edge`, and gives it the values of the prefab at `prefab`. Those that own
    /// memory are assigned, and so keep it.
    void revive(const Revival& revival, Entity entity, EntityLocation from, EntityLocation prefab);

    /// The column of a sparse component, or the main column of a relation. Null until the world first has a value.
    [[gnu::always_inline]] SparseColumn* sparse_column(const TypeInfo& type) const {
        SparseColumn* const* const column = sparse_by_type_.find(type);
        return column ? *column : nullptr;
    }
    SparseColumn& ensure_sparse_column(const TypeInfo& type) {
        SparseColumn* const column = sparse_column(type);
        return column ? *column : make_sparse_column(type);
    }
    /// All sparse columns, in an order that differs between runs.
    std::span<const std::unique_ptr<SparseColumn>> sparse_columns() const { return sparse_columns_; }
    /// Adds a column to an archetype's `sparse_columns`, unless it is there.
    static void enrol(Archetype& archetype, SparseColumn& column);
    /// The part of a sparse column beside a chunk, with a page for its values.
    SparseChunk& open_sparse(SparseColumn& column, std::uint32_t chunk);

    /// Gives a row that has no value in a sparse column the one that `construct(memory)` makes.
    template <class F>
    [[gnu::always_inline]] void emplace_sparse(SparseColumn& column, EntityLocation location, std::size_t stride,
                                               const F& construct) {
        SparseChunk& part = column.chunk(location.chunk());
        if (!part.values) [[unlikely]] {
            open_sparse(column, location.chunk());
        }
        construct(part.values + location.row() * stride);
        flip_row(part.present, location.row());
        part.rearranged = now();
    }
    /// Marks a row as having lost its value in a sparse column. The caller has destroyed the value.
    [[gnu::always_inline]] void vacate_sparse(SparseColumn& column, EntityLocation location) const {
        column.chunk(location.chunk()).rearranged = now();
        column.vacate(location);
    }

    /// A number that is greater than that of every pair so far, and so gives the order of relating.
    std::uint64_t next_pair_serial = 0;

    /// Says which component types have hooks.
    void set_hooked_types(std::vector<const TypeInfo*> types);

    /// The number of rows that `reset` is to give one archetype.
    struct ArchetypeSize {
        Archetype* archetype;
        std::size_t rows;
    };

    /// Begins to restore a snapshot: leaves just these archetypes occupied, in this order and with these sizes. The
    /// values in a chunk that goes out of use are destroyed. Every other chunk keeps its contents, which the caller
    /// must replace where they are wrong, as it must those of the free list. If memory runs out, nothing has changed.
    void reset(std::span<const ArchetypeSize> sizes, std::size_t free_ids, std::span<const Entity> retired_ids);
    /// Stores the entity ids of one chunk after a `reset`, updates the entity table, and returns whether any id was
    /// another. The first `old_rows` rows were in use before, so their records are right wherever the id is the same.
    bool put_entities(std::uint32_t chunk, std::span<const Entity> ids, std::size_t old_rows);
    void put_free_ids(std::size_t position, std::span<const Entity> ids) { entities_.put_free(position, ids, now()); }
    void set_rearranged(std::uint32_t chunk, Version version) {
        chunks_[chunk].rearranged = version;
        restructured_ = now();
    }

    /// Frees the shared values that no entity has, and their archetypes. Pointers to empty archetypes and to edges
    /// become invalid. Does nothing while a Freeze exists.
    void collect_garbage();
    /// Calls `collect_garbage` if several archetypes with shared values have been made since the last collection. This
    /// serves worlds that no App ticks.
    void collect_garbage_if_due();

    const EntityTable& entities() const { return entities_; }
    ArchetypeGraph& archetypes() const { return *archetypes_; }
    QueryCache& queries() const { return *queries_; }
    SharedValues& shared_values() const { return *shared_values_; }
    RunningSystems& running_systems() const { return *running_systems_; }
    JobSystem& jobs() const { return jobs_; }

    /// Locks the world's structure: while a Freeze exists, a structural change fails a check. Any thread may make one.
    class Freeze {
    public:
        explicit Freeze(const Storage& storage) : count_(storage.freezes_) {
            count_.fetch_add(1, std::memory_order_relaxed);
        }
        Freeze(const Freeze&) = delete;
        Freeze& operator=(const Freeze&) = delete;
        ~Freeze() { count_.fetch_sub(1, std::memory_order_relaxed); }

    private:
        std::atomic<int>& count_;
    };

    /// Fails a check while a Freeze exists. The message begins "cannot <action><type>".
    void require_unfrozen(const char* action, const TypeInfo* type = nullptr) const {
        if (freezes_.load(std::memory_order_relaxed) != 0) fail_frozen(action, type);
    }

    /// The location of an entity. Fails a check unless the entity is alive, with a message that begins "cannot
    /// <action>".
    EntityLocation require_alive(Entity entity, const char* action, const TypeInfo* type = nullptr) const {
        if (!alive(entity)) fail_dead(entity, action, type);
        return locate(entity);
    }

    [[noreturn]] void fail_missing(Entity entity, const char* action, const TypeInfo& type) const;

private:
    [[noreturn]] static void fail_frozen(const char* action, const TypeInfo* type);
    [[noreturn]] static void fail_dead(Entity entity, const char* action, const TypeInfo* type);

    /// Reserves room for one more entity in an archetype, and returns its location. `commit_rows` then puts the room to
    /// use.
    EntityLocation next_location(Archetype& archetype);
    EntityLocation open_chunk(Archetype& archetype);
    void commit_rows(Archetype& archetype, EntityLocation first, std::uint32_t rows);
    template <bool trivial>
    EntityLocation move_row(const ArchetypeEdge& edge, Entity entity, EntityLocation from);
    template <bool trivial, class Vacate>
    void swap_remove(EntityLocation gap, const Vacate& vacate);
    /// Gives an entity a new last row of `target`, whose values are not constructed yet.
    EntityLocation arrive(Archetype& target, Entity entity);
    void use_chunks(Archetype& archetype, std::uint32_t count);
    void shrink_to(Archetype& archetype, std::uint32_t chunks);
    void add_slab(Archetype& archetype);
    void release_spare_slabs(Archetype& archetype);
    SparseColumn& make_sparse_column(const TypeInfo& type);
    /// Moves the sparse values of a row of `archetype` to a row that has none. A dead entity keeps none of them.
    void move_sparse(const Archetype& archetype, EntityLocation to, EntityLocation from) noexcept;
    static void destroy_sparse(const Archetype& archetype, EntityLocation location);

    EntityTable entities_;
    std::vector<ChunkHeader> chunks_;
    mutable std::atomic<Version> clock_{1};
    Version restructured_ = 0;
    TypeMap<SparseColumn*> sparse_by_type_;
    std::vector<std::unique_ptr<SparseColumn>> sparse_columns_;
    std::vector<std::uint32_t> free_chunks_;
    JobSystem& jobs_;
    Archetype null_archetype_{{}};
    std::unique_ptr<SharedValues> shared_values_;
    std::unique_ptr<ChunkPool> pool_;
    std::unique_ptr<QueryCache> queries_;
    std::unique_ptr<ArchetypeGraph> archetypes_;
    std::unique_ptr<RunningSystems> running_systems_;
    /// The number of Freeze objects. It lies far from the first members to avoid false sharing: parallel systems write
    /// it while look-ups read those.
    mutable std::atomic<int> freezes_{0};
};

}  // namespace shoal::detail
