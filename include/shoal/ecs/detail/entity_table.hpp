#pragma once

#include <shoal/core/detail/plain_vector.hpp>
#include <shoal/ecs/detail/archetype.hpp>

namespace shoal::detail {

/// A row of a chunk, in 32 bits.
class Place {
public:
    static constexpr std::uint32_t row_bits = 11;
    static constexpr std::uint32_t max_chunks = 1U << (32 - row_bits);
    static_assert(max_chunk_rows <= 1U << row_bits);

    /// Nowhere: chunk 0 belongs to an archetype that has no components and never any entities.
    Place() = default;
    Place(std::uint32_t chunk, std::uint32_t row) : bits_(chunk << row_bits | row) {}

    explicit operator bool() const { return bits_ != 0; }
    std::uint32_t chunk() const { return bits_ >> row_bits; }
    std::uint32_t row() const { return bits_ & ((1U << row_bits) - 1); }
    friend bool operator==(Place, Place) = default;

    /// A later row of the same chunk.
    Place operator+(std::uint32_t rows) const {
        Place later;
        later.bits_ = bits_ + rows;
        return later;
    }

private:
    std::uint32_t bits_ = 0;
};

/// What an entity's index leads to. A free index is nowhere, and holds the generation that it will have next.
struct Record {
    std::uint32_t generation;
    Place place;
};

/// Gives out entity ids, and knows where each entity is.
class EntityTable {
public:
    /// Nowhere, if the entity is gone.
    Place place_of(Entity entity) const {
        if (entity.index >= records_.size()) [[unlikely]] {
            return {};
        }
        const Record record = records_[entity.index];
        return record.generation == entity.generation ? record.place : Place{};
    }

    void move(Entity entity, Place place) { records_[entity.index].place = place; }

    Entity take(Place place) {
        ++count_;
        if (free_.size() == 0) {
            *records_.extend(1) = {1, place};
            return {static_cast<std::uint32_t>(records_.size() - 1), 1};
        }
        free_.shorten(1);
        const std::uint32_t index = free_[free_.size()];
        records_[index].place = place;
        return {index, records_[index].generation};
    }

    void release(Entity entity) {
        // An index that has run out of generations is retired, rather than let its oldest handles come back to life.
        if (entity.generation != UINT32_MAX) *free_.extend(1) = entity.index;
        records_[entity.index] = {entity.generation + 1, Place{}};
        --count_;
    }

    /// The same as `take` and `release` for each in turn. The places are consecutive rows.
    void take(Place first, std::span<Entity> out);
    void release(std::span<const Entity> entities);

    /// Fails a check unless there is room for `count` more, and makes it.
    void reserve(std::size_t count);

    /// The ids that no entity has: those of the free list in order, then those that are retired, with generation 0.
    std::vector<Entity> unused_ids() const;

    /// Makes these the unused ids, of `indices` in all. The other records stay, where there were any, and the caller
    /// must `put` those that are wrong. If there is no memory for that, nothing has changed.
    void start_over(std::size_t indices, std::span<const Entity> unused);
    void put(Entity entity, Place place) { records_[entity.index] = {entity.generation, place}; }

    std::size_t count() const { return count_; }
    std::span<const Record> records() const { return records_.all(); }
    /// The last is reused first.
    std::span<const std::uint32_t> free_indices() const { return free_.all(); }

private:
    PlainVector<Record> records_;
    PlainVector<std::uint32_t> free_;
    std::size_t count_ = 0;
};

}  // namespace shoal::detail
