#pragma once

#include <shoal/ecs/world.hpp>

#include <optional>

namespace shoal::detail {

/// Returns `index`, and fails a check unless it is below `count`. `what` names the thing that is counted.
inline std::size_t require_index(std::size_t index, std::size_t count, const char* what) {
    SHOAL_REQUIRE(index < count, "there is no ", what, " ", index, " in a view that has ", count);
    return index;
}

/// One column of an archetype. Fails a check if the index is past the last.
inline const Column& require_column(const Archetype& archetype, std::size_t index) {
    return archetype.columns[require_index(index, archetype.column_count, "column")];
}

}  // namespace shoal::detail

namespace shoal::untyped {

/// The number of entities in a full chunk, on every platform.
inline constexpr std::size_t chunk_rows = detail::chunk_rows;

/// The values of one component in one chunk, as bytes. The view lasts until the next structural change.
class ColumnView {
public:
    /// A view of no column.
    ColumnView() = default;
    /// A view of `rows` values at `first`, which is null for an absent column. Queries and chunks make these.
    ColumnView(const TypeInfo& type, const void* first, std::size_t rows, bool writable)
        : type_(&type),
          first_(static_cast<std::byte*>(const_cast<void*>(first))),
          stride_(first ? detail::stride_of(type) : 0),
          rows_(rows),
          writable_(writable && first) {}
    /// A view of a sparse component's values beside one chunk. `part` is null if no row has one.
    ColumnView(const TypeInfo& type, const detail::SparseChunk* part, std::size_t rows, bool writable)
        : ColumnView(type, part ? static_cast<const void*>(part->values) : nullptr, rows, writable) {
        present_ = part ? &part->present : nullptr;
    }

    /// False for an absent column, such as that of an optional term which the chunk lacks.
    explicit operator bool() const { return first_ != nullptr; }
    /// The component's type. Fails a check for a default-constructed view.
    const TypeInfo& type() const {
        SHOAL_REQUIRE(type_, "a view of no column has no type");
        return *type_;
    }

    /// The bytes from one row's value to the next. Zero for a tag, an absent column, and a shared or chunk component,
    /// whose one value serves all rows.
    std::size_t stride() const { return stride_; }

    /// The value of one row, or null if the column is absent or the row lacks the sparse component. With checks on, a
    /// row past the end fails a check.
    const void* at(std::size_t row) const {
        if (checks_enabled && first_) detail::require_index(row, rows_, "row");
        return lacks(row) ? nullptr : first_ + row * stride_;
    }
    /// The bytes of all rows, or of the one value of a shared or chunk component. Empty for a tag or an absent column.
    /// Those of a row that lacks the sparse component are no value.
    std::span<const std::byte> bytes() const {
        return {first_, !first_ ? 0 : stride_ > 0 ? rows_ * stride_ : type_->size};
    }

    /// Like `at`, for writing. Fails a check unless the column was asked for to write, and has that row.
    void* at_to_write(std::size_t row) const {
        std::byte* const first = bytes_to_write().data();
        return lacks(detail::require_index(row, rows_, "row")) ? nullptr : first + row * stride_;
    }
    /// Like `bytes`, for writing. Fails a check unless the column is present and was asked for to write.
    std::span<std::byte> bytes_to_write() const {
        SHOAL_REQUIRE(writable_, "the column ", type_ ? type_->name : "that is absent", " was not asked for to write");
        return {first_, bytes().size()};
    }

private:
    bool lacks(std::size_t row) const { return present_ && !detail::has_row(*present_, row); }

    const TypeInfo* type_ = nullptr;
    const detail::RowMask* present_ = nullptr;
    std::byte* first_ = nullptr;
    std::size_t stride_ = 0;
    std::size_t rows_ = 0;
    bool writable_ = false;
};

/// One chunk of an archetype, until the next structural change. Its columns are numbered as in the ArchetypeView, and a
/// number past the last fails a check.
class ChunkView {
public:
    /// The entity in each row.
    std::span<const Entity> entities() const { return {header_->entities(), rows_}; }
    /// The number of rows.
    std::size_t size() const { return rows_; }

    /// The values of one column, for reading.
    ColumnView column(std::size_t index) const {
        const detail::Column& found = detail::require_column(*header_->archetype, index);
        detail::check_use(*storage_, {found.type, false}, header_->archetype);
        return {*found.type, found.shared ? found.shared.get() : header_->value(found, 0), rows_, false};
    }

    /// Like `column`, for writing: the call counts as a change. `world` is the chunk's own, and shows that the caller
    /// may write. Fails a check for a shared or managed component.
    ColumnView column_to_write(World& world, std::size_t index) const;

    /// The enable bit of one row. True for every row of a component that is not enableable. A row past the last fails a
    /// check.
    bool enabled(std::size_t column, std::size_t row) const {
        const detail::Column& found = detail::require_column(*header_->archetype, column);
        detail::require_index(row, rows_, "row");
        if (found.type->kind != ComponentKind::enableable) return true;
        detail::check_use(*storage_, {found.type, false}, header_->archetype);
        return detail::Bit(header_->bits(found.layout), row).get();
    }

    /// When an entity last entered or left the chunk. The result is greater than any `World::checkpoint` from before
    /// that.
    Checkpoint rearranged() const { return Checkpoint{header_->rearranged}; }
    /// When a column was last handed out for writing. A change filter takes the later of this and `rearranged`.
    Checkpoint written(std::size_t column) const {
        return Checkpoint{header_->written(detail::require_column(*header_->archetype, column).layout)};
    }

    /// When a row last gained or lost a value of a sparse component, or a pair of a relation.
    Checkpoint rearranged(const TypeInfo& sparse_type) const { return Checkpoint{part_of(sparse_type).rearranged}; }
    /// When the values of a sparse component or a relation were last handed out for writing.
    Checkpoint written(const TypeInfo& sparse_type) const { return Checkpoint{part_of(sparse_type).written}; }

private:
    friend class ArchetypeView;

    detail::SparseChunk part_of(const TypeInfo& type) const {
        const detail::SparseColumn* const column = storage_->sparse_column(type);
        return column ? column->chunk(header_->id()) : detail::SparseChunk();
    }

    ChunkView(const detail::Storage& storage, const detail::ChunkHeader& header, std::size_t rows)
        : storage_(&storage), header_(&header), rows_(rows) {}

    const detail::Storage* storage_;
    const detail::ChunkHeader* header_;
    std::size_t rows_;
};

/// The table of all entities that have one set of components and shared values. Every chunk but the last is full. The
/// view lasts until the next structural change or `World::collect_garbage`. A row, column or chunk past the last fails
/// a check.
class ArchetypeView {
public:
    /// Only the engine calls this constructor. Get a view from `archetypes`, `archetype_of` or a Query.
    ArchetypeView(const detail::Storage& storage, const detail::Archetype& archetype)
        : storage_(&storage), archetype_(&archetype) {}

    /// A number that no other archetype of the world has ever had. It is no part of the simulation's state.
    std::uint64_t id() const { return archetype_->id; }
    /// False if the archetype's entities are remains, or wait in a pool.
    bool alive() const { return !archetype_->dead; }

    /// The number of entities.
    std::size_t size() const { return archetype_->size(); }
    /// The entity in one row, counting across all chunks.
    Entity entity(std::size_t row) const {
        detail::require_index(row, size(), "row");
        return chunk(row / chunk_rows).entities()[row % chunk_rows];
    }

    /// The number of components, with the tags and the shared ones, and without sparse ones. The order of the columns
    /// may differ between runs.
    std::size_t column_count() const { return archetype_->columns.size(); }
    /// The component in one column.
    const TypeInfo& type(std::size_t column) const { return *detail::require_column(*archetype_, column).type; }
    /// The components of all columns, in order.
    std::vector<const TypeInfo*> types() const;
    /// Whether the archetype has a component.
    bool has(const TypeInfo& type) const { return archetype_->has(type); }
    /// The column of a component, if the archetype has it.
    std::optional<std::size_t> column_of(const TypeInfo& type) const {
        const detail::ColumnLayout* const layout = archetype_->layouts.find(type);
        return layout ? std::optional<std::size_t>(layout->column) : std::nullopt;
    }
    /// The world's one copy of the value of a shared component, which stays alive while a copy of this pointer does.
    /// Null for other kinds.
    const std::shared_ptr<const void>& shared_value(std::size_t column) const {
        return detail::require_column(*archetype_, column).shared;
    }

    /// The shared value of one type. It is also null if the archetype lacks the component.
    std::shared_ptr<const void> shared_value(const TypeInfo& type) const {
        const std::optional<std::size_t> column = column_of(type);
        return column ? shared_value(*column) : nullptr;
    }

    /// The size of one chunk in bytes.
    std::size_t chunk_bytes() const { return archetype_->chunk_bytes; }
    /// The number of chunks that have entities.
    std::size_t chunk_count() const { return archetype_->used_chunks; }
    /// One of the chunks that have entities.
    ChunkView chunk(std::size_t index) const {
        detail::require_index(index, chunk_count(), "chunk");
        return {*storage_, storage_->chunk(archetype_->chunks[index]), archetype_->rows_in(index)};
    }
    /// Visits the index of each chunk in which one column has been handed out for writing since a `World::checkpoint`.
    /// It is far faster than asking each chunk.
    void each_written_chunk(std::size_t column, Checkpoint since, FunctionRef<void(std::size_t index)> visit) const;
    /// The number of chunks that the archetype holds, the spare ones too.
    std::size_t reserved_chunks() const { return archetype_->chunks.size(); }

private:
    const detail::Storage* storage_;
    const detail::Archetype* archetype_;
};

/// The archetypes that have entities, hidden ones too, in the order in which queries visit them.
std::vector<ArchetypeView> archetypes(const World& world);

/// The archetype of an entity. For an entity that does not exist, the result has no columns and no rows.
inline ArchetypeView archetype_of(const World& world, Entity entity) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    return {storage, storage.archetype_of(entity)};
}

/// The index of the chunk that an entity is in, among those of its archetype. The entity must exist.
inline std::size_t chunk_index_of(const World& world, Entity entity) {
    const detail::Storage& storage = detail::WorldInternals::storage(world);
    return storage.chunk(storage.locate(entity).chunk()).index;
}

/// When an entity last entered or left any chunk. A column that was last written before then has no valid reference
/// into it. One that was written then or later may have, and a write through that leaves no change version.
inline Checkpoint last_structural_change(const World& world) {
    return Checkpoint{detail::WorldInternals::storage(world).restructured()};
}

/// The memory of a world's tables.
struct TableMemory {
    /// The number of archetypes, with the empty ones.
    std::size_t archetypes = 0;
    /// The size of their chunks, with the spare ones.
    std::size_t chunk_bytes = 0;
    /// The size of the pages of sparse components and relations.
    std::size_t sparse_bytes = 0;
};
/// Measures a world's tables. The heap memory that values own is not counted.
TableMemory table_memory(const World& world);

}  // namespace shoal::untyped
