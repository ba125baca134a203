#include <shoal/jobs/job_system.hpp>

#include <unordered_map>

#include "ecs/snapshots/snapshot_data.hpp"
#include "ecs/storage/archetype_graph.hpp"

namespace shoal::detail {
namespace {

bool has_sparse_values(const ChunkedArray& array, std::size_t first, std::size_t end) {
    for (std::size_t chunk = first; chunk < std::min<std::size_t>(end, array.archetype().used_chunks); ++chunk) {
        if (has_any_row(array.sparse_part(chunk).present)) return true;
    }
    return false;
}

Status check_copyable(const World& world) {
    const Storage& storage = WorldInternals::storage(world);
    const auto refusal = [](const TypeInfo& type) {
        return Error{concat({"the component ", type.name, " cannot be copied"})};
    };
    for (Archetype* archetype : storage.archetypes().occupied()) {
        if (archetype->trivial) continue;
        for (const Column& column : archetype->arrays) {
            if (!column.trivial && !column.type->operations.copyable) return refusal(*column.type);
        }
        for (SparseColumn* column : archetype->sparse_columns) {
            const ValueOperations& operations = column->cell().operations;
            if (operations.destroy && !operations.copyable &&
                has_sparse_values({storage, *archetype, *column}, 0, SIZE_MAX))
                return refusal(column->component());
        }
    }
    for (const Singletons::Entry& entry : WorldInternals::singletons(world).entries()) {
        if (entry.type->transient || entry.type->operations.copyable) continue;
        return Error{concat({"the singleton ", entry.type->name, " cannot be copied. If it is no part of the ",
                             "simulation's state, give it the member: static constexpr bool shoal_transient = true;"})};
    }
    return {};
}

class SnapshotCapture {
public:
    SnapshotCapture(const World& world, SnapshotData& data, const SnapshotData* previous)
        : world_(world), storage_(WorldInternals::storage(world)), data_(data), previous_(previous) {}

    void copy_entities(const VersionRanks& ranks) {
        data_.bytes = data_.own_bytes = 0;
        data_.tables.resize(storage_.archetypes().occupied().size());
        data_.settled_rank = ranks.settled_rank();
        stale_blocks_.reserve(4 * data_.tables.size());
        SnapshotData::Table* table = data_.tables.data();
        for (Archetype* archetype : storage_.archetypes().occupied()) {
            copy_table(*archetype, *table);
            list_recent_changes(*archetype, ranks, *table++);
        }
        copy_stale_blocks();
        for (const SnapshotData::Table& each : data_.tables) {
            data_.bytes += each.entities.bytes;
            for (const SnapshotData::Array& array : each.columns) data_.bytes += array.bytes;
            for (const SnapshotData::Array& array : each.sparse_columns) data_.bytes += array.bytes;
        }
        copy_free_ids();
        data_.next_pair_serial = storage_.next_pair_serial;
        data_.captured = Watermark::now(storage_);
    }

    /// Singletons keep their addresses for good, so any of them may have been written through a reference. Each is
    /// compared or copied every time.
    void copy_singletons() {
        std::size_t count = 0;
        for (const auto [type, value] : WorldInternals::singletons(world_).entries()) {
            if (type->transient) continue;
            data_.singletons.resize(std::max(data_.singletons.size(), count + 1));
            const bool comparable = previous_ && !type->operations.copy;
            copy_values(data_.singletons, comparable ? &previous_->singletons : nullptr, count++, *type, value, 1);
        }
        data_.singletons.resize(count);
    }

private:
    using Block = std::shared_ptr<SnapshotBlock>;

    /// A block that may differ from that of the previous snapshot.
    struct StaleBlock {
        ChunkedArray array;
        SnapshotData::Array* copy;
        std::size_t index;
        /// The block of the previous snapshot, or null if that has none in this place.
        const Block* old;
        /// The chunks to compare with `old`. None if a comparison cannot show the block unchanged.
        StaleChunks::Mask chunks;
        /// Set by `copy_block`: the bytes of the block that it has replaced, and of the copy that it has made.
        std::size_t old_bytes = 0;
        std::size_t new_bytes = 0;
    };

    /// The previous snapshot's table for this archetype, or null. Mostly that is the one after the last that was found.
    const SnapshotData::Table* earlier_table(const Archetype& archetype) {
        if (!previous_) return nullptr;
        const std::vector<SnapshotData::Table>& tables = previous_->tables;
        if (next_table_ == tables.size() || tables[next_table_].archetype_id != archetype.id) {
            for (std::size_t i = tables_by_id_.size(); i < tables.size(); ++i)
                tables_by_id_[tables[i].archetype_id] = i;
            const auto found = tables_by_id_.find(archetype.id);
            if (found == tables_by_id_.end()) return nullptr;
            next_table_ = found->second;
        }
        return &tables[next_table_++];
    }

    void copy_table(Archetype& archetype, SnapshotData::Table& table) {
        const SnapshotData::Table* const earlier = earlier_table(archetype);
        table.archetype_id = archetype.id;
        table.rows = archetype.size();
        earlier_rows_ = earlier ? earlier->rows : 0;
        stale_.begin(storage_, archetype, earlier ? previous_->captured : Watermark{}, earlier_rows_);

        copy_array({storage_, archetype}, table.entities, earlier ? &earlier->entities : nullptr);
        table.columns.resize(archetype.columns.size());
        for (std::size_t i = 0; i < table.columns.size(); ++i)
            copy_array({storage_, archetype, archetype.columns[i]}, table.columns[i],
                       earlier ? &earlier->columns[i] : nullptr);
        table.sparse_columns.resize(archetype.sparse_columns.size());
        for (std::size_t i = 0; i < table.sparse_columns.size(); ++i) {
            copy_array({storage_, archetype, *archetype.sparse_columns[i]}, table.sparse_columns[i],
                       earlier && i < earlier->sparse_columns.size() ? &earlier->sparse_columns[i] : nullptr);
        }
    }

    void copy_array(const ChunkedArray& array, SnapshotData::Array& copy, const SnapshotData::Array* earlier) {
        const std::span<const StaleChunks::Mask> stale =
            array.has_data() ? stale_.of(array) : std::span<const StaleChunks::Mask>();
        const bool is_stale = !earlier || std::ranges::any_of(stale, [](StaleChunks::Mask each) { return each != 0; });
        if (checks_enabled && earlier) check_unwritten(array, *earlier, stale);
        if (!is_stale) {
            if (copy.stamp != earlier->stamp) copy = *earlier;
            return;
        }
        copy.stamp = {array.archetype().id, storage_.now()};
        copy.type = &array.type();
        copy.is_inverse = array.sparse() && array.sparse()->is_inverse();
        copy.shared = array.column() ? array.column()->shared : nullptr;
        copy.blocks.resize(array.has_data() ? blocks_for(array.archetype().size()) : 0);
        copy.bytes = earlier ? earlier->bytes : copy.shared ? deep_bytes(array.type(), copy.shared.get()) : 0;
        data_.own_bytes += earlier ? 0 : copy.bytes;

        const std::span<const Block> old = earlier ? std::span(earlier->blocks) : std::span<const Block>();
        const bool comparable = !old.empty() && is_comparable(array.cell());
        for (std::size_t index = 0; index < copy.blocks.size(); ++index) {
            if (index < old.size() && stale[index] == 0) {
                if (copy.blocks[index] != old[index]) copy.blocks[index] = old[index];
                continue;
            }
            const std::size_t rows = rows_in_piece(array.archetype().size(), index, block_rows);
            const bool may_be_equal = comparable && rows == rows_in_piece(earlier_rows_, index, block_rows);
            stale_bytes_ += rows * array.cell().size;
            stale_blocks_.push_back({array, &copy, index, index < old.size() ? &old[index] : nullptr,
                                     may_be_equal ? stale[index] : StaleChunks::Mask{0}});
        }
        for (std::size_t index = copy.blocks.size(); index < old.size(); ++index)
            copy.bytes -= old[index] ? old[index]->deep_bytes : 0;
    }

    void check_unwritten(const ChunkedArray& array, const SnapshotData::Array& earlier,
                         std::span<const StaleChunks::Mask> stale) const {
        if (!is_comparable(array.cell())) return;
        const std::size_t rows = array.archetype().size();
        for (std::size_t index = 0; index < std::min(earlier.blocks.size(), blocks_for(rows)); ++index) {
            if (rows_in_piece(rows, index, block_rows) != rows_in_piece(earlier_rows_, index, block_rows)) continue;
            const SnapshotBlock* const old = earlier.blocks[index].get();
            if ((stale[index] == 0 || is_unchanged(array, old, index, stale[index])) &&
                !is_unchanged(array, old, index, StaleChunks::all))
                StaleChunks::fail_unnoticed(array, "a History");
        }
    }

    /// Plain values are copied in parallel. Copy constructors are the game's own code, and run on the calling thread.
    void copy_stale_blocks() {
        constexpr std::size_t batch = 4;
        constexpr std::size_t least_bytes_to_share = 256 << 10;
        const auto is_plain = [](const StaleBlock& each) { return !each.array.cell().operations.copy; };
        const auto copy_batch = [&](std::size_t begin, std::size_t end) {
            const std::span<StaleBlock> blocks = std::span(stale_blocks_).subspan(begin, end - begin);
            prefetch(blocks);
            for (StaleBlock& each : blocks) {
                if (is_plain(each)) copy_block(each);
            }
        };
        if (stale_bytes_ >= least_bytes_to_share) {
            storage_.jobs().parallel_for(stale_blocks_.size(), batch, copy_batch);
        } else {
            copy_batch(0, stale_blocks_.size());
        }
        for (StaleBlock& each : stale_blocks_) {
            if (!is_plain(each)) copy_block(each);
            each.copy->bytes += each.new_bytes - each.old_bytes;
            data_.own_bytes += each.new_bytes;
        }
    }

    /// Most blocks are small, and two dependent cache misses away: the header, and then the values. Prefetching those
    /// of several blocks in turn lets the misses overlap.
    static void prefetch(std::span<const StaleBlock> blocks) {
        for (const bool of_values : {false, true}) {
            for (const StaleBlock& each : blocks) {
                for (const SnapshotBlock* block :
                     {each.copy->blocks[each.index].get(), each.old ? each.old->get() : nullptr}) {
                    if (block && !of_values) __builtin_prefetch(block);
                    if (block && of_values && block->size() > 0) __builtin_prefetch(block->at(0));
                }
            }
        }
    }

    static void copy_block(StaleBlock& stale) {
        auto& [array, copy, index, old, chunks, old_bytes, new_bytes] = stale;
        Block& block = copy->blocks[index];
        if (old && chunks != 0 && is_unchanged(array, old->get(), index, chunks)) {
            if (block != *old) block = *old;
            return;
        }
        old_bytes = old && *old ? (*old)->deep_bytes : 0;
        if (array.sparse() && !has_sparse_values(array, index * block_chunks, (index + 1) * block_chunks)) {
            block = nullptr;
            return;
        }
        unshared(block).copy(array, index);
        new_bytes = block->deep_bytes;
    }

    /// Whether some chunks of a block are as in an earlier copy with as many rows. A stale chunk often is, since a
    /// system may ask to write what it then leaves alone. Where values do differ, the comparison mostly ends in its
    /// first bytes.
    static bool is_unchanged(const ChunkedArray& array, const SnapshotBlock* old, std::size_t block,
                             StaleChunks::Mask chunks) {
        const std::size_t rows = rows_in_piece(array.archetype().size(), block, block_rows);
        const std::size_t first = block * block_chunks;
        if (!old) return !has_sparse_values(array, first, first + block_chunks);
        for (std::size_t i = 0; i < chunks_for(rows); ++i) {
            if ((chunks >> i & 1) != 0 && !old->equals(array, first + i)) return false;
        }
        return true;
    }

    void list_recent_changes(Archetype& archetype, const VersionRanks& ranks, SnapshotData::Table& table) {
        table.recent_changes.clear();
        const auto settled = static_cast<Version>(ranks.settled_until());
        if (settled >= storage_.now()) return;
        const auto add = [&](std::size_t chunk, const TypeInfo* type, bool rearranged, Version version) {
            if (version > settled)
                table.recent_changes.push_back(
                    {static_cast<std::uint32_t>(chunk), ranks(Checkpoint{version}), type, rearranged});
        };
        for (std::size_t chunk = 0; storage_.restructured() > settled && chunk < archetype.used_chunks; ++chunk)
            add(chunk, nullptr, true, storage_.chunk(archetype.chunks[chunk]).rearranged);
        for (const Column& column : archetype.columns) {
            const Version* const written = archetype.written_of(column.layout.column);
            each_written_chunk(written, archetype.used_chunks, settled,
                               [&](std::size_t chunk) { add(chunk, column.type, false, written[chunk]); });
        }
        for (const SparseColumn* column : archetype.sparse_columns) {
            for (std::size_t chunk = 0; !column->is_inverse() && chunk < archetype.used_chunks; ++chunk) {
                const SparseChunk& part = column->chunk(archetype.chunks[chunk]);
                add(chunk, &column->component(), true, part.rearranged);
                add(chunk, &column->component(), false, part.written);
            }
        }
        count_own(table.recent_changes.size() * sizeof(serialization::RankedChange));
    }

    void copy_free_ids() {
        constexpr std::size_t size = EntityTable::free_block;
        const EntityTable& ids = storage_.entities();
        data_.free_count = ids.free_indices().size();
        data_.free_ids.resize((data_.free_count + size - 1) / size);
        for (std::size_t index = 0; index < data_.free_ids.size(); ++index) {
            const std::size_t count = rows_in_piece(data_.free_count, index, size);
            if (previous_ && ids.free_written(index) <= previous_->captured.at &&
                count == rows_in_piece(previous_->free_count, index, size)) {
                data_.bytes += (data_.free_ids[index] = previous_->free_ids[index])->deep_bytes;
                continue;
            }
            std::array<Entity, size> block;
            for (std::size_t i = 0; i < count; ++i) block[i] = ids.free_id(index * size + i);
            copy_values(data_.free_ids, previous_ ? &previous_->free_ids : nullptr, index, type_info<Entity>,
                        block.data(), count);
        }
        data_.retired_ids = ids.retired_ids();
    }

    /// Copies values into one block, or shares that of `earlier` if it has the same bytes.
    void copy_values(SnapshotData::Blocks& blocks, const SnapshotData::Blocks* earlier, std::size_t index,
                     const TypeInfo& type, const void* values, std::size_t count) {
        if (earlier && index < earlier->size()) {
            const Block& old = (*earlier)[index];
            if (old->type() == type && old->size() == count &&
                (type.size == 0 || std::memcmp(values, old->at(0), old->bytes()) == 0)) {
                data_.bytes += (blocks[index] = old)->deep_bytes;
                return;
            }
        }
        unshared(blocks[index]).copy(type, values, count);
        count_own(blocks[index]->deep_bytes);
    }

    /// Makes a block one that may be overwritten. It keeps its memory unless another snapshot shares it.
    static SnapshotBlock& unshared(Block& block) {
        if (block.use_count() != 1) block = std::make_shared<SnapshotBlock>();
        return *block;
    }

    void count_own(std::size_t bytes) {
        data_.bytes += bytes;
        data_.own_bytes += bytes;
    }

    const World& world_;
    const Storage& storage_;
    SnapshotData& data_;
    const SnapshotData* previous_;
    StaleChunks stale_;
    std::vector<StaleBlock> stale_blocks_;
    std::size_t stale_bytes_ = 0;
    /// The number of rows that the present archetype has in `previous_`.
    std::size_t earlier_rows_ = 0;
    std::size_t next_table_ = 0;
    /// The position of each table in `previous_`. It is filled when first needed.
    std::unordered_map<std::uint64_t, std::size_t> tables_by_id_;
};

}  // namespace

Status capture(World& world, SnapshotData& data, const SnapshotData* previous, bool values_only) {
    serialization::prepare(world, "capture the world");
    if (Status copyable = check_copyable(world); !copyable) return copyable;
    VersionRanks ranks;
    Result<ScheduleProgress> progress =
        values_only ? ScheduleProgress() : serialization::capture_progress(world, ranks);
    if (!progress) return progress.error();

    data.progress = *std::move(progress);
    SnapshotCapture copier(world, data, previous);
    copier.copy_entities(ranks);
    copier.copy_singletons();
    return {};
}

void capture_entities(const World& world, SnapshotData& data) {
    SnapshotCapture(world, data, nullptr).copy_entities({});
}

}  // namespace shoal::detail
