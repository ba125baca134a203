#pragma once

#include <shoal/ecs/detail/archetype.hpp>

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

/// A row of a chunk, in 32 bits.
class Place {
public:
    static constexpr std::uint32_t row_bits = 11;
    static constexpr std::uint32_t max_chunks = 1U << (32 - row_bits);
    static_assert(chunk_bytes / sizeof(Entity) <= 1U << row_bits);

    /// Nowhere: chunk 0 belongs to an archetype that has no components and never any entities.
    Place() = default;
    Place(std::uint32_t chunk, std::uint32_t row) : bits_(chunk << row_bits | row) {}

    explicit operator bool() const { return bits_ != 0; }
    std::uint32_t chunk() const { return bits_ >> row_bits; }
    std::uint32_t row() const { return bits_ & ((1U << row_bits) - 1); }
    friend bool operator==(Place, Place) = default;

private:
    std::uint32_t bits_ = 0;
};

/// What an entity's index leads to. A free index is nowhere, and holds the generation that it will have next.
struct Record {
    std::uint32_t generation = 1;
    Place place;
};

/// The entities and components of a world, without their C++ types. World is the typed face of this.
class Storage {
public:
    explicit Storage(JobSystem& job_system);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    /// Nowhere, unless the entity is alive.
    Place place_of(Entity entity) const {
        if (entity.index >= records_.size()) [[unlikely]] {
            return {};
        }
        const Record record = records_[entity.index];
        return record.generation == entity.generation ? record.place : Place{};
    }

    const ChunkSlot& chunk(std::uint32_t id) const { return chunks_[id]; }
    const Archetype& archetype_at(Place place) const { return *chunks_[place.chunk()].archetype; }

    /// The component at a place, or null.
    void* find(Place place, const TypeInfo& type) const {
        const ChunkSlot& slot = chunks_[place.chunk()];
        const Strip* strip = slot.archetype->strips.find(type);
        if (!strip) return nullptr;
        std::byte* value = slot.array(*strip) + place.row() * type.size;
        if (!value) __builtin_unreachable();  // Spares the caller a second test.
        return value;
    }

    /// Fails the check for a component that `find` did not find.
    [[noreturn]] void fail_missing(Entity entity, const TypeInfo& type) const;

    struct Spawned {
        Entity entity;
        Place place;
    };

    /// The caller constructs the components. `components` is a constant.
    Spawned spawn(TypeList components);
    /// `out` is null, or has room for `count`.
    void instantiate(Entity prefab, std::size_t count, Entity* out);
    bool destroy(Entity entity);
    /// For a component that the entity lacks. Returns the memory where the caller constructs it.
    void* add(Entity entity, const TypeInfo& type);
    bool remove(Entity entity, const TypeInfo& type);

    std::size_t entity_count() const { return entity_count_; }
    std::span<const Record> records() const { return records_; }
    /// The last is reused first.
    std::span<const std::uint32_t> free_indices() const { return free_indices_; }
    const Archetypes& archetypes() const { return *archetypes_; }
    QueryCache& queries() const { return *queries_; }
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

    /// `action` completes "cannot ...".
    void require_unfrozen(const char* action, const TypeInfo* type = nullptr) const {
        if (freezes_.load(std::memory_order_relaxed) != 0) fail_frozen(action, type);
    }

private:
    [[noreturn]] void fail_frozen(const char* action, const TypeInfo* type) const;
    Place require_alive(Entity entity, const char* action, const TypeInfo* type = nullptr) const;

    Entity take_id(Place place);
    void release_id(Entity entity);

    /// Makes sure of room for one more entity, and returns where. `commit_rows` then takes the room.
    Place next_place(Archetype& archetype);
    void add_slab(Archetype& archetype);
    void release_spare_slabs(Archetype& archetype);
    Place move_to(Archetype& target, Entity entity, Place from);
    void close_gap(Place gap);

    std::vector<Record> records_;
    std::vector<ChunkSlot> chunks_;
    std::vector<std::uint32_t> free_indices_;
    std::vector<std::uint32_t> free_chunks_;
    std::size_t entity_count_ = 0;
    JobSystem& jobs_;
    Archetype nowhere_{{}};
    std::unique_ptr<ChunkPool> pool_;
    std::unique_ptr<QueryCache> queries_;
    std::unique_ptr<Archetypes> archetypes_;
    std::unique_ptr<RunningSystems> running_systems_;
    /// Far from the first members, since parallel systems write it while look-ups read those.
    mutable std::atomic<int> freezes_{0};
};

}  // namespace shoal::detail
