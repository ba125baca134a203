#pragma once

#include <shoal/ecs/world.hpp>

#include <optional>

namespace shoal::untyped {

/// The values of one component in one chunk, as bytes. Every view here lasts until the next structural change.
class ColumnView {
public:
    /// A column that is absent.
    ColumnView() = default;
    ColumnView(const TypeInfo& type, const void* first, std::size_t rows, bool writable)
        : type_(&type),
          first_(static_cast<std::byte*>(const_cast<void*>(first))),
          stride_(detail::stride_of(type)),
          rows_(rows),
          writable_(writable) {}

    explicit operator bool() const { return first_ != nullptr; }
    const TypeInfo& type() const { return *type_; }

    /// The bytes from one row's value to the next. Zero for a tag, and for a shared or chunk component, whose one value
    /// serves all rows.
    std::size_t stride() const { return stride_; }

    const void* at(std::size_t row) const { return first_ + row * stride_; }
    std::span<const std::byte> bytes() const {
        return {first_, !first_ ? 0 : stride_ > 0 ? rows_ * stride_ : type_->size};
    }

    /// Both fail a check unless the column was asked for to write.
    void* at_to_write(std::size_t row) const { return bytes_to_write().data() + row * stride_; }
    std::span<std::byte> bytes_to_write() const {
        SHOAL_REQUIRE(writable_, "the column ", type_ ? type_->name : "that is absent", " was not asked for to write");
        return {first_, bytes().size()};
    }

private:
    const TypeInfo* type_ = nullptr;
    std::byte* first_ = nullptr;
    std::size_t stride_ = 0;
    std::size_t rows_ = 0;
    bool writable_ = false;
};

/// One chunk of an archetype. Columns have the numbers that they have in the ArchetypeView.
class ChunkView {
public:
    std::span<const Entity> entities() const { return {slot_->entities(), rows_}; }
    std::size_t size() const { return rows_; }

    ColumnView column(std::size_t index) const {
        const detail::Column& found = slot_->archetype->columns[index];
        detail::check_use(*storage_, {found.type, false}, slot_->archetype);
        return {*found.type, found.shared ? found.shared.get() : slot_->value(found, 0), rows_, false};
    }

    /// Like `column`, and it counts as a change. `world` is the chunk's own, and shows that the caller may write.
    ColumnView column_to_write(World& world, std::size_t index) const;

    /// False where an enableable component is switched off.
    bool enabled(std::size_t column, std::size_t row) const {
        const detail::Column& found = slot_->archetype->columns[column];
        return found.type->kind != ComponentKind::enableable || detail::Bit(slot_->bits(found.site), row).get();
    }

    /// When an entity last came or went. That is later than a `World::checkpoint` if it happened afterwards.
    Checkpoint rearranged() const { return Checkpoint{slot_->rearranged}; }
    /// When a column was last handed out for writing. `Changed` takes the later of this and `rearranged`.
    Checkpoint written(std::size_t column) const {
        return Checkpoint{slot_->written(slot_->archetype->columns[column].site)};
    }

private:
    friend class ArchetypeView;

    ChunkView(const detail::Storage& storage, const detail::ChunkSlot& slot, std::size_t rows)
        : storage_(&storage), slot_(&slot), rows_(rows) {}

    const detail::Storage* storage_;
    const detail::ChunkSlot* slot_;
    std::size_t rows_;
};

/// The table of all entities that have one set of components and shared values. Every chunk but its last is full.
class ArchetypeView {
public:
    /// For the engine. Get one from `archetypes`, `archetype_of` or a Query.
    ArchetypeView(const detail::Storage& storage, const detail::Archetype& archetype)
        : storage_(&storage), archetype_(&archetype) {}

    /// No other archetype of its world has had this number. It is no part of the simulation's state.
    std::uint64_t id() const { return archetype_->id; }
    /// False if its entities are remains, or wait in a pool.
    bool alive() const { return !archetype_->dead; }

    std::size_t size() const { return archetype_->size(); }
    Entity entity(std::size_t row) const { return chunk(row / chunk_capacity()).entities()[row % chunk_capacity()]; }

    std::size_t column_count() const { return archetype_->columns.size(); }
    const TypeInfo& type(std::size_t column) const { return *archetype_->columns[column].type; }
    std::vector<const TypeInfo*> types() const;
    bool has(const TypeInfo& type) const { return archetype_->has(type); }
    std::optional<std::size_t> column_of(const TypeInfo& type) const {
        const detail::Site* const site = archetype_->sites.find(type);
        return site ? std::optional<std::size_t>(site->column) : std::nullopt;
    }
    /// The world's one copy of the value of a shared component, which holding it keeps alive. Null for other kinds.
    const std::shared_ptr<const void>& shared_value(std::size_t column) const {
        return archetype_->columns[column].shared;
    }

    /// Entities in a full chunk.
    std::size_t chunk_capacity() const { return archetype_->capacity; }
    std::size_t chunk_count() const { return archetype_->used_chunks; }
    ChunkView chunk(std::size_t index) const {
        return {*storage_, storage_->chunk(archetype_->chunks[index]), archetype_->rows_in(index)};
    }
    /// The chunks that it holds, the spare ones too.
    std::size_t reserved_chunks() const { return archetype_->chunks.size(); }

private:
    const detail::Storage* storage_;
    const detail::Archetype* archetype_;
};

/// The size of a chunk.
inline constexpr std::size_t chunk_bytes = detail::chunk_bytes;

/// The archetypes that have entities, hidden ones too, in the order in which queries visit them.
std::vector<ArchetypeView> archetypes(const World& world);

/// That of an entity that does not exist has no columns and no rows.
inline ArchetypeView archetype_of(const World& world, Entity entity) {
    const detail::Storage& storage = detail::Inside::storage(world);
    return {storage, storage.archetype_of(entity)};
}

/// What a world's tables take, counting the empty ones that it keeps.
struct TableMemory {
    std::size_t archetypes = 0;
    std::size_t chunks = 0;
};
TableMemory table_memory(const World& world);

}  // namespace shoal::untyped
