#pragma once

#include <shoal/ecs/detail/storage.hpp>

#include <algorithm>

namespace shoal::detail {

/// One array of an archetype across all its chunks: the ids, a column, or its part of a sparse column. Snapshots and
/// the state hash see every kind of component through this class. Chunks are known by their indices in the archetype.
class ChunkedArray {
public:
    /// The array of the entity ids.
    ChunkedArray(const Storage& storage, Archetype& archetype)
        : storage_(&storage), archetype_(&archetype), type_(&type_info<Entity>), cell_(type_) {}
    ChunkedArray(const Storage& storage, Archetype& archetype, const Column& column)
        : storage_(&storage), archetype_(&archetype), type_(column.type), cell_(type_), column_(&column) {}
    ChunkedArray(const Storage& storage, Archetype& archetype, SparseColumn& sparse)
        : storage_(&storage),
          archetype_(&archetype),
          type_(&sparse.component()),
          cell_(&sparse.cell()),
          sparse_(&sparse) {}

    Archetype& archetype() const { return *archetype_; }
    /// The component, or Entity for the ids.
    const TypeInfo& type() const { return *type_; }
    /// The type of the array's elements, which for a relation is PairList.
    const TypeInfo& cell() const { return *cell_; }
    /// The array's column or its sparse column. Both are null for the ids.
    const Column* column() const { return column_; }
    SparseColumn* sparse() const { return sparse_; }

    /// Whether the chunks hold anything of the array. They do not for a shared component or a plain tag.
    bool has_data() const { return has_bits() || (type_->size > 0 && type_->kind != ComponentKind::shared); }
    bool has_bits() const { return sparse_ || type_->kind == ComponentKind::enableable; }

    const ChunkHeader& header(std::size_t chunk) const { return storage_->chunk(archetype_->chunks[chunk]); }
    SparseChunk& sparse_part(std::size_t chunk) const { return sparse_->chunk(archetype_->chunks[chunk]); }

    /// The enable bits of a chunk, or the rows that have a sparse value. The array must have bits.
    RowMask bits(std::size_t chunk) const {
        if (sparse_) return sparse_part(chunk).present;
        const std::uint64_t* const words = header(chunk).bits(column_->layout);
        return {words[0], words[1]};
    }

    /// Calls `visit(first, count)` for each run of consecutive values in a chunk that has `rows` rows.
    template <class F>
    void each_run(std::size_t chunk, std::size_t rows, const F& visit) const {
        if (cell_->size == 0 || rows == 0) return;
        if (!sparse_) {
            return visit(header(chunk).array(column_ ? column_->layout.values : entity_region),
                         type_->kind == ComponentKind::chunk ? 1 : rows);
        }
        const SparseChunk& part = sparse_part(chunk);
        for (std::size_t word = 0; word < part.present.size(); ++word) {
            for (std::uint64_t left = part.present[word]; left != 0; left &= left + (left & -left)) {
                const int first = std::countr_zero(left);
                visit(part.values + (word * word_bits + first) * cell_->size,
                      std::size_t(std::countr_one(left >> first)));
            }
        }
    }
    template <class F>
    void each_run(std::size_t chunk, const F& visit) const {
        each_run(chunk, archetype_->rows_in(chunk), visit);
    }
    /// Like `each_run`, for the chunks from `first` to `end`. Dense values run on through the chunks of one slab.
    template <class F>
    void each_run_of(std::size_t first, std::size_t end, const F& visit) const {
        for (std::size_t chunk = first, chunks = 1; chunk < end; chunk += chunks) {
            if (!sparse_ && type_->kind != ComponentKind::chunk)
                chunks = std::min<std::size_t>(end - chunk, header(chunk).slab_chunks - header(chunk).index_in_slab);
            each_run(chunk, (chunks - 1) * chunk_rows + archetype_->rows_in(chunk + chunks - 1), visit);
        }
    }

    /// The number of values in a chunk.
    std::size_t value_count(std::size_t chunk) const {
        if (cell_->size == 0) return 0;
        if (sparse_) return std::popcount(sparse_part(chunk).present[0]) + std::popcount(sparse_part(chunk).present[1]);
        return type_->kind == ComponentKind::chunk ? 1 : archetype_->rows_in(chunk);
    }

private:
    const Storage* storage_;
    Archetype* archetype_;
    const TypeInfo* type_;
    const TypeInfo* cell_;
    const Column* column_ = nullptr;
    SparseColumn* sparse_ = nullptr;
};

}  // namespace shoal::detail
