#pragma once

#include <shoal/core/detail/uninitialized_vector.hpp>
#include <shoal/ecs/detail/archetype.hpp>

namespace shoal::detail {

/// Where an entity is stored: a chunk id and a row in that chunk, packed into 32 bits.
class EntityLocation {
public:
    static constexpr std::uint32_t row_bits = 7;
    static constexpr std::uint32_t max_chunks = 1U << (32 - row_bits);
    static_assert(chunk_rows == 1U << row_bits);

    /// The null location. Chunk 0 belongs to the null archetype, which has no components and never any entities.
    EntityLocation() = default;
    EntityLocation(std::uint32_t chunk, std::uint32_t row) : bits_(chunk << row_bits | row) {}

    explicit operator bool() const { return bits_ != 0; }
    std::uint32_t chunk() const { return bits_ >> row_bits; }
    std::uint32_t row() const { return bits_ & ((1U << row_bits) - 1); }
    friend bool operator==(EntityLocation, EntityLocation) = default;

    /// The location so many rows further on in the same chunk.
    EntityLocation operator+(std::uint32_t rows) const {
        EntityLocation later;
        later.bits_ = bits_ + rows;
        return later;
    }

private:
    std::uint32_t bits_ = 0;
};

/// The entity table's entry for one index. The record of a free index has the null location, and the generation that
/// the index will have next.
struct EntityRecord {
    std::uint32_t generation;
    EntityLocation location;
};

/// Allocates entity ids (generational indices), and maps each id to the entity's location.
class EntityTable {
public:
    /// The free list has a change version for each block of this many indices.
    static constexpr std::size_t free_block = 1024;

    /// The location of an entity, or the null location if it no longer exists.
    EntityLocation locate(Entity entity) const {
        if (entity.index >= records_.size()) [[unlikely]] {
            return {};
        }
        const EntityRecord record = records_[entity.index];
        return record.generation == entity.generation ? record.location : EntityLocation{};
    }

    void move(Entity entity, EntityLocation location) { records_[entity.index].location = location; }

    Entity allocate(EntityLocation location) {
        ++count_;
        if (free_.size() == 0) {
            *records_.extend(1) = {1, location};
            return {static_cast<std::uint32_t>(records_.size() - 1), 1};
        }
        free_.shorten(1);
        const std::uint32_t index = free_[free_.size()];
        records_[index].location = location;
        return {index, records_[index].generation};
    }

    /// Frees an id. `now` is the present change version.
    void release(Entity entity, Version now) {
        // An index that has run out of generations is retired, rather than let its oldest handles come back to life.
        if (entity.generation != UINT32_MAX) push_free(entity.index, now);
        records_[entity.index] = {entity.generation + 1, EntityLocation{}};
        --count_;
    }

    /// Has the result of `release` and then `allocate` for the same location.
    Entity renew(Entity entity, EntityLocation location, Version now) {
        if (entity.generation == UINT32_MAX) [[unlikely]] {
            release(entity, now);
            return allocate(location);
        }
        records_[entity.index] = {++entity.generation, location};
        return entity;
    }

    /// Bulk forms of `allocate` and `release`, with the result of calling those for each entity in turn. The new
    /// entities lie in consecutive rows from `first`.
    void allocate(EntityLocation first, std::span<Entity> out);
    void release(std::span<const Entity> entities, Version now);

    /// Reserves memory for `count` more entities. Fails a check if they would pass `Entity::max_count`.
    void reserve(std::size_t count);

    /// The ids that no entity has: first the free list in order, then the retired ones.
    std::vector<Entity> unused_ids() const;
    /// The indices that have run out of generations, as ids with generation 0.
    std::vector<Entity> retired_ids() const;
    /// The id at one position of the free list, with the generation that it will have next.
    Entity free_id(std::size_t position) const { return {free_[position], records_[free_[position]].generation}; }
    /// The change version at which an index was last put into one block of the free list.
    Version free_written(std::size_t block) const { return free_written_[block]; }

    /// Resizes the table to `count` entities, `free` free indices and the `retired` ones. Records and the free list
    /// keep their contents, and the caller must `assign` and `put_free` those that are wrong or new. If memory runs
    /// out, nothing has changed.
    void reset(std::size_t count, std::size_t free, std::span<const Entity> retired);
    /// Overwrites the free list from one position on.
    void put_free(std::size_t position, std::span<const Entity> ids, Version now);
    void assign(Entity entity, EntityLocation location) { records_[entity.index] = {entity.generation, location}; }

    std::size_t count() const { return count_; }
    std::span<const EntityRecord> records() const { return records_.all(); }
    /// The free list of entity indices. Its last element is reused first.
    std::span<const std::uint32_t> free_indices() const { return free_.all(); }

private:
    void push_free(std::uint32_t index, Version now) {
        const std::size_t block = free_.size() / free_block;
        if (block == free_written_.size()) [[unlikely]] {
            free_written_.extend(1);
        }
        free_written_[block] = now;
        *free_.extend(1) = index;
    }
    void mark_free_written(std::size_t first, std::size_t count, Version now);

    UninitializedVector<EntityRecord> records_;
    UninitializedVector<std::uint32_t> free_;
    UninitializedVector<Version> free_written_;
    std::size_t count_ = 0;
};

}  // namespace shoal::detail
