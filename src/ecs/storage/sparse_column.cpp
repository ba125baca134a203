// Sparse columns, and the part of Storage that keeps them in step with the rows.

#include <shoal/ecs/detail/pair_list.hpp>
#include <shoal/ecs/detail/storage.hpp>

#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal::detail {

void SparseColumn::add_page() {
    spare_ = pages_.emplace_back(std::max(chunk_rows * cell_.size, cache_line)).data();
    ::new (spare_) std::byte*(nullptr);
}

void SparseColumn::clear(std::uint32_t id, std::uint32_t first) {
    SparseChunk& part = chunks_[id];
    each_masked_row(RowMask(part.present), [&](std::uint32_t row) {
        if (row < first) return;
        destroy_value(cell_, part.values + row * cell_.size);
        flip_row(part.present, row);
    });
    close_if_empty(part);
}

SparseColumn& Storage::make_sparse_column(const TypeInfo& type) {
    const auto make = [&](bool inverse) {
        const TypeInfo& cell = type.kind == ComponentKind::relation ? type_info<PairList> : type;
        auto made = std::make_unique<SparseColumn>(type, cell, inverse);
        made->cover(chunks_.size());
        made->has_hooks = archetypes_->is_hooked(type);
        return sparse_columns_.emplace_back(std::move(made)).get();
    };
    SparseColumn* const column = make(false);
    if (type.kind == ComponentKind::relation) {
        column->opposite = type.rules.symmetric ? column : make(true);
        column->opposite->opposite = column;
    }
    return *sparse_by_type_.insert(type, column);
}

void Storage::enrol(Archetype& archetype, SparseColumn& column) {
    if (std::ranges::find(archetype.sparse_columns, &column) != archetype.sparse_columns.end()) return;
    archetype.sparse_columns.push_back(&column);
    archetype.trivial = false;
    archetype.has_hooks |= column.has_hooks;
    archetype.has_pairs |= column.is_relation();
}

SparseChunk& Storage::open_sparse(SparseColumn& column, std::uint32_t chunk) {
    SparseChunk& part = column.chunk(chunk);
    if (part.values) return part;
    enrol(*chunks_[chunk].archetype, column);
    column.open(part);
    return part;
}

void Storage::set_hooked_types(std::vector<const TypeInfo*> types) {
    archetypes_->set_hooked_types(std::move(types));
    for (const std::unique_ptr<SparseColumn>& column : sparse_columns_)
        column->has_hooks = archetypes_->is_hooked(column->component());
}

void Storage::move_sparse(const Archetype& archetype, EntityLocation to, EntityLocation from) noexcept {
    if (archetype_at(to).dead) return destroy_sparse(archetype, from);
    for (SparseColumn* column : archetype.sparse_columns) {
        std::byte* const value = column->find(from);
        if (!value) continue;
        SparseChunk& part = open_sparse(*column, to.chunk());
        relocate_value(column->cell(), part.values + to.row() * column->cell().size, value);
        flip_row(part.present, to.row());
        column->vacate(from);
    }
}

void Storage::destroy_sparse(const Archetype& archetype, EntityLocation location) {
    for (SparseColumn* column : archetype.sparse_columns) {
        std::byte* const value = column->find(location);
        if (!value) continue;
        destroy_value(column->cell(), value);
        column->vacate(location);
    }
}

}  // namespace shoal::detail
