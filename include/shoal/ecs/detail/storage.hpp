#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/entity_table.hpp>

#include <atomic>
#include <memory>

namespace shoal {
class JobSystem;
}

namespace shoal::detail {

class Archetypes;
class ChunkPool;
class QueryCache;
class RunningSystems;
class SharedValues;

/// Consecutive rows of one chunk.
struct Run {
    const ChunkSlot& chunk;
    std::uint32_t first;
    std::uint32_t count;

    std::span<const Entity> entities() const { return {chunk.entities() + first, count}; }
};

/// The tables of a world: rows of untyped values, and the ids that lead to them. It knows nothing of what components
/// mean to each other; the Editor does.
class Storage {
public:
    explicit Storage(JobSystem& job_system);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    Place place_of(Entity entity) const { return entities_.place_of(entity); }
    const ChunkSlot& chunk(std::uint32_t id) const { return chunks_[id]; }
    Archetype& archetype_at(Place place) const { return *chunks_[place.chunk()].archetype; }
    Archetype& archetype_of(Entity entity) const { return archetype_at(place_of(entity)); }

    /// Remains have a place, but are not alive.
    bool alive(Entity entity) const {
        const Place place = place_of(entity);
        return place && !archetype_at(place).dead;
    }

    /// The component at a place, or null. With `write`, its chunk counts as changed.
    [[gnu::always_inline]] void* find(Place place, const TypeInfo& type, bool write = false) const {
        const ChunkSlot& slot = chunks_[place.chunk()];
        const Site* site = slot.archetype->sites.find(type);
        if (!site) return nullptr;
        if (type.kind == ComponentKind::shared)
            return const_cast<void*>(slot.archetype->columns[site->column].shared.get());
        if (write) touch(slot, *site);
        std::byte* value = slot.array(site->values) + place.row() * stride_of(type);
        if (!value) __builtin_unreachable();  // Spares the caller a second test.
        return value;
    }

    /// The same by entity and C++ type. It counts as a write unless T is const.
    template <class T>
    T* find(Entity entity) const {
        return static_cast<T*>(find(place_of(entity), type_info<std::remove_const_t<T>>, !std::is_const_v<T>));
    }

    /// The bit of an enableable component, which counts as changed. Fails a check if the entity has none.
    [[gnu::always_inline]] Bit bit_to_write(Entity entity, const TypeInfo& type) const {
        const Place place = place_of(entity);
        const ChunkSlot& slot = chunks_[place.chunk()];
        const Site* site = slot.archetype->sites.find(type);
        if (!site) fail_missing(entity, "switch", type);
        touch(slot, *site);
        return {slot.bits(*site), place.row()};
    }

    /// Notes a write to one column of a chunk. Any thread may call this.
    void touch(const ChunkSlot& slot, Site site) const {
        const std::atomic_ref written(slot.written(site));
        if (const Version time = now(); written.load(std::memory_order_relaxed) != time) {
            written.store(time, std::memory_order_relaxed);
        }
    }

    Version now() const { return clock_.load(std::memory_order_relaxed); }

    /// Returns a version that every write so far is at or before, and every later write after. Unrelated systems move
    /// the clock too, so its readings depend on timing; but a reader and a writer of one component never overlap, so
    /// what comparing them says does not.
    Version advance_clock(Version steps = 1) const { return clock_.fetch_add(steps, std::memory_order_relaxed); }

    /// Adds an entity, in the last row of the tail. The caller constructs its values.
    Entity append(Archetype& archetype);
    /// Adds a copy of a row whose archetype is `plain`.
    Entity append_copy(const Route& route, Place source);
    /// Adds entities, a chunk at a time. `construct` is called before they have ids; if it throws, it must leave
    /// nothing. `done` is called once they exist.
    void append(Archetype& archetype, std::size_t count, FunctionRef<void(const Run&)> construct,
                FunctionRef<void(const Run&)> done);

    /// Visits the chunks that an archetype uses, in order.
    void each_run(const Archetype& archetype, FunctionRef<void(const Run&)> visit) const;

    void erase(Entity entity, Place place);
    /// For an archetype that has entities, here and in `move_all`.
    void erase_all(Archetype& archetype);

    /// Components that the target lacks are destroyed, and those that only it has are left unconstructed.
    Place move(const Route& route, Entity entity, Place from);
    /// The same for every entity of `source`, in order. `arrived` must not throw.
    void move_all(const Route& route, Archetype& source, FunctionRef<void(const Run&)> arrived);

    /// Gives an entity a new id where it is. The old one is dead.
    Entity renew(Entity entity);

    /// So many rows of one archetype.
    struct Extent {
        Archetype* archetype;
        std::size_t rows;
    };

    /// Ends every entity, and gives these archetypes their rows, in this order. The caller fills them, and passes each
    /// chunk's ids to `put_entities`. If there is no memory for that, nothing has changed.
    void start_over(std::span<const Extent> extents, std::span<const Entity> unused_ids);
    /// `old_rows` of the chunk were in use before. Where those keep their ids, the entity table is right already.
    void put_entities(std::uint32_t chunk, std::span<const Entity> ids, std::size_t old_rows);
    void set_rearranged(std::uint32_t chunk, Version version) { chunks_[chunk].rearranged = version; }

    /// Frees the archetypes of shared values that no entity has, and with them those values. Nobody may hold the
    /// address of an empty archetype then, or of a route. It does nothing while the world is frozen.
    void collect_garbage();
    /// The same if several archetypes have been made since the last time, for worlds that no App ticks.
    void collect_garbage_if_due();

    const EntityTable& entities() const { return entities_; }
    Archetypes& archetypes() const { return *archetypes_; }
    QueryCache& queries() const { return *queries_; }
    SharedValues& shared_values() const { return *shared_values_; }
    RunningSystems& running_systems() const { return *running_systems_; }
    JobSystem& jobs() const { return jobs_; }

    /// While one exists, a structural change fails a check. Any thread may make one.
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

    /// `action` completes "cannot ...", here and below.
    void require_unfrozen(const char* action, const TypeInfo* type = nullptr) const {
        if (freezes_.load(std::memory_order_relaxed) != 0) fail_frozen(action, type);
    }

    Place require_alive(Entity entity, const char* action, const TypeInfo* type = nullptr) const {
        if (!alive(entity)) fail_dead(entity, action, type);
        return place_of(entity);
    }

    [[noreturn]] void fail_missing(Entity entity, const char* action, const TypeInfo& type) const;

private:
    [[noreturn]] static void fail_frozen(const char* action, const TypeInfo* type);
    [[noreturn]] static void fail_dead(Entity entity, const char* action, const TypeInfo* type);

    /// Makes sure of room for one more entity, and returns where. `commit_rows` then takes the room.
    Place next_place(Archetype& archetype);
    Place open_chunk(Archetype& archetype);
    void commit_rows(Archetype& archetype, Place first, std::uint32_t rows);
    template <bool plain>
    Place move_row(const Route& route, Entity entity, Place from);
    template <bool plain>
    void close_gap(Place gap);
    void use_chunks(Archetype& archetype, std::uint32_t count);
    void shrink_to(Archetype& archetype, std::uint32_t chunks);
    void add_slab(Archetype& archetype);
    void release_spare_slabs(Archetype& archetype);

    EntityTable entities_;
    std::vector<ChunkSlot> chunks_;
    mutable std::atomic<Version> clock_{1};
    std::vector<std::uint32_t> free_chunks_;
    JobSystem& jobs_;
    Archetype nowhere_{{}};
    std::unique_ptr<SharedValues> shared_values_;
    std::unique_ptr<ChunkPool> pool_;
    std::unique_ptr<QueryCache> queries_;
    std::unique_ptr<Archetypes> archetypes_;
    std::unique_ptr<RunningSystems> running_systems_;
    /// Far from the first members, since parallel systems write it while look-ups read those.
    mutable std::atomic<int> freezes_{0};
};

}  // namespace shoal::detail
