#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/entity_table.hpp>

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

/// The archetype storage of a world: rows of untyped values in chunks, and the entity table that leads to them. Hooks,
/// cleanup, groups and parents are left to StructuralChanges.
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

    /// The component at a location, or null if that entity has none. With `write`, the chunk's column counts as
    /// changed.
    [[gnu::always_inline]] void* find(EntityLocation location, const TypeInfo& type, bool write = false) const {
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
    void touch(const ChunkHeader& header, ColumnLayout layout) const {
        const std::atomic_ref written(header.written(layout));
        if (const Version time = now(); written.load(std::memory_order_relaxed) != time) {
            written.store(time, std::memory_order_relaxed);
        }
    }

    Version now() const { return clock_.load(std::memory_order_relaxed); }

    /// Advances the change clock. Returns a version that every write so far is at or before, and every later write
    /// after. Unrelated systems advance the clock too, so its readings depend on timing. The result of comparing two
    /// does not, since a reader and a writer of one component never overlap.
    Version advance_clock(Version steps = 1) const { return clock_.fetch_add(steps, std::memory_order_relaxed); }

    /// The change version at which an entity last entered or left any chunk.
    Version restructured() const { return restructured_; }
    /// How often `reset` has been called.
    std::uint64_t reset_count() const { return reset_count_; }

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

    /// Gives an entity a new id without moving its row. The old id is dead afterwards.
    Entity reassign_id(Entity entity);

    /// The number of rows that `reset` is to give one archetype.
    struct ArchetypeSize {
        Archetype* archetype;
        std::size_t rows;
    };

    /// Destroys every entity, and gives these archetypes uninitialised rows, in this order, to restore a snapshot. The
    /// caller fills the rows, and passes each chunk's ids to `put_entities`. If memory runs out, nothing has changed.
    void reset(std::span<const ArchetypeSize> sizes, std::span<const Entity> unused_ids);
    /// Stores the entity ids of one chunk after a `reset`, and updates the entity table. The first `old_rows` rows were
    /// in use before, so their records are right already wherever the id is the same.
    void put_entities(std::uint32_t chunk, std::span<const Entity> ids, std::size_t old_rows);
    void set_rearranged(std::uint32_t chunk, Version version) { chunks_[chunk].rearranged = version; }
    /// Ends a `reset`, once the chunks have their versions. No reference to a component outlasts that.
    void finish_reset() { restructured_ = now(); }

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
    template <bool trivial>
    void swap_remove(EntityLocation gap);
    void use_chunks(Archetype& archetype, std::uint32_t count);
    void shrink_to(Archetype& archetype, std::uint32_t chunks);
    void add_slab(Archetype& archetype);
    void release_spare_slabs(Archetype& archetype);

    EntityTable entities_;
    std::vector<ChunkHeader> chunks_;
    mutable std::atomic<Version> clock_{1};
    Version restructured_ = 0;
    std::uint64_t reset_count_ = 0;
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
