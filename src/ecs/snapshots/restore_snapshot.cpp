#include <shoal/ecs/restore_hooks.hpp>

#include <algorithm>

#include "ecs/snapshots/snapshot_data.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal::detail {
namespace {

std::span<const Entity> ids_in(const ValueArray& block) {
    return {reinterpret_cast<const Entity*>(block.at(0)), block.size()};
}

/// A world's cache of the large singletons that its last restore has replaced. The next restore copies into their
/// memory, since filling fresh pages takes several times as long.
class SpareSingletons {
public:
    explicit SpareSingletons(const World& /*world*/) {}

    /// Whether a value is worth keeping, and is nothing but data, so that nobody can tell that it lives on.
    static bool suits(const SnapshotBlock& singleton) {
        constexpr std::size_t least_bytes = 64 << 10;
        const TypeInfo& type = singleton.type();
        return singleton.deep_bytes >= least_bytes && type.operations.assign && type.operations.move &&
               is_comparable(type);
    }

    ValueArray copy_of(const SnapshotBlock& singleton) {
        const auto spare =
            std::ranges::find_if(spares_, [&](const ValueArray& each) { return each.type() == singleton.type(); });
        if (spare == spares_.end()) return singleton.clone();
        ValueArray copy = std::move(*spare);
        spares_.erase(spare);
        copy.type().operations.assign(copy.at(0), singleton.at(0));
        return copy;
    }

    /// Moves from a value that is about to be replaced.
    void keep(const TypeInfo& type, void* value) {
        ValueArray spare;
        spare.reset(type, 1);
        spare.append_moved(value);
        spares_.push_back(std::move(spare));
    }

private:
    std::vector<ValueArray> spares_;
};

/// Where the snapshot that is restored comes from.
enum class Origin : std::uint8_t { any_world, own_world, speculation };

/// Restores a snapshot into a world. The constructor finds what may differ, and makes the copies that `run` needs, so
/// that the world stays as it was if one of those throws.
class SnapshotRestore {
public:
    SnapshotRestore(const SnapshotData& data, World& world, Origin origin)
        : data_(data),
          storage_(WorldInternals::structural_changes(world).storage()),
          singletons_(WorldInternals::singletons(world)),
          spares_(world.cache<SpareSingletons>()),
          origin_(origin) {
        sizes_.reserve(data.tables.size());
        const std::list<Archetype*>& occupied = storage_.archetypes().occupied();
        auto next = occupied.begin();
        for (const SnapshotData::Table& table : data.tables) {
            const bool is_next =
                origin != Origin::any_world && next != occupied.end() && (*next)->id == table.archetype_id;
            Archetype& archetype = is_next ? **next : archetype_for(table);
            if (next != occupied.end() && *next == &archetype) ++next;
            sizes_.push_back({&archetype, table.rows});
            plan(archetype, table);
        }
        for (const std::shared_ptr<SnapshotBlock>& singleton : data.singletons) {
            singletons_.memory_for(singleton->type());
            if (singleton->type().operations.copy) singleton_copies_.push_back(spares_.copy_of(*singleton));
        }
    }

    /// Replaces the world's state, and returns the change version that stands for rank 0. That version is later than
    /// any so far, so readers whose checkpoints are not restored, such as a renderer, see what has changed.
    Version run() {
        const Version base = storage_.advance_clock(Version{data_.progress.top_rank} + 2) + 1;
        changed_ = base + data_.settled_rank;
        const std::size_t old_free_count = storage_.entities().free_indices().size();
        storage_.reset(sizes_, data_.free_count, data_.retired_ids);
        restore_free_ids(old_free_count);
        for (const Step& step : steps_) take(step);
        for (std::size_t i = 0; i < sizes_.size(); ++i) {
            for (const serialization::RankedChange& change : data_.tables[i].recent_changes)
                mark(*sizes_[i].archetype, change, base + change.rank);
        }
        storage_.next_pair_serial = std::max(storage_.next_pair_serial, data_.next_pair_serial);
        if (origin_ != Origin::speculation) replace_singletons();
        return base;
    }

private:
    /// One block of one array, of which some chunks may differ from the snapshot.
    struct Step {
        ChunkedArray array;
        /// Null for a block of a sparse column that has no values.
        const SnapshotBlock* block;
        std::size_t index;
        /// The number of rows that the archetype has before the restore.
        std::size_t old_rows;
        StaleChunks::Mask chunks;
        /// For values that own memory, copies of the block's to move from.
        ValueArray copies = {};
    };

    Archetype& archetype_for(const SnapshotData::Table& table) {
        keys_.clear();
        for (const SnapshotData::Array& array : table.columns)
            keys_.push_back(
                {array.type, array.shared ? storage_.archetypes().adopt(*array.type, array.shared) : nullptr});
        return storage_.archetypes().of(keys_);
    }

    void plan(Archetype& archetype, const SnapshotData::Table& table) {
        const bool is_known = origin_ != Origin::any_world && archetype.id == table.archetype_id;
        stale_.begin(storage_, archetype, is_known ? data_.captured : Watermark{}, table.rows);
        plan({storage_, archetype}, table.entities.blocks, table.rows);
        for (const SnapshotData::Array& array : table.columns)
            plan({storage_, archetype, archetype.column(*array.type)}, array.blocks, table.rows);

        const auto column_for = [&](const SnapshotData::Array& array) -> SparseColumn& {
            SparseColumn& column = storage_.ensure_sparse_column(*array.type);
            return array.is_inverse ? *column.opposite : column;
        };
        for (const SnapshotData::Array& array : table.sparse_columns) Storage::enrol(archetype, column_for(array));
        for (const serialization::RankedChange& change : table.recent_changes) {
            if (change.type && is_stored_sparsely(change.type->kind))
                Storage::enrol(archetype, storage_.ensure_sparse_column(*change.type));
        }
        for (SparseColumn* column : archetype.sparse_columns) {
            const auto found = std::ranges::find_if(table.sparse_columns,
                                                    [&](const auto& each) { return &column_for(each) == column; });
            const bool is_copied = found != table.sparse_columns.end();
            plan({storage_, archetype, *column}, is_copied ? std::span(found->blocks) : Blocks(), table.rows);
        }
    }

    using Blocks = std::span<const std::shared_ptr<SnapshotBlock>>;

    void plan(const ChunkedArray& array, Blocks blocks, std::size_t rows) {
        if (!array.has_data()) return;
        const std::span<const StaleChunks::Mask> stale = stale_.of(array);
        const bool owns_memory = array.cell().operations.destroy != nullptr;
        const bool comparable = is_comparable(array.cell());
        // A speculation has run on copies of the values that own memory, so all of their originals go back.
        const bool takes_all = owns_memory && origin_ == Origin::speculation;
        for (std::size_t index = 0, count = blocks_for(rows); index < count; ++index) {
            if (stale[index] == 0 && !takes_all && !checks_enabled) continue;
            Step step{array, blocks.empty() ? nullptr : blocks[index].get(), index, array.archetype().size(),
                      stale[index]};
            if (checks_enabled && comparable && origin_ == Origin::own_world &&
                (differing(step, rows, true, StaleChunks::all) & ~step.chunks) != 0)
                StaleChunks::fail_unnoticed(array, "a History");
            if (owns_memory) step.chunks = differing(step, rows, comparable, step.chunks);
            if (step.chunks == 0 && !takes_all) continue;
            if (owns_memory && step.block && !takes_all) step.copies = step.block->clone();
            steps_.push_back(std::move(step));
        }
    }

    /// Those of some chunks of a step that differ from the snapshot, or that cannot be compared with it.
    static StaleChunks::Mask differing(const Step& step, std::size_t rows, bool comparable, StaleChunks::Mask chunks) {
        unsigned found = 0;
        for (std::size_t i = 0; i < chunks_for(rows_in_piece(rows, step.index, block_rows)); ++i) {
            if ((chunks >> i & 1) != 0 && differs(step, step.index * block_chunks + i, rows, comparable))
                found |= 1U << i;
        }
        return static_cast<StaleChunks::Mask>(found);
    }

    static bool differs(const Step& step, std::size_t chunk, std::size_t rows, bool comparable) {
        const std::size_t had = rows_in_piece(step.old_rows, chunk, chunk_rows);
        if (step.array.sparse() && (!step.block || !has_any_row(step.block->bits[chunk % block_chunks])))
            return had > 0 && has_any_row(step.array.bits(chunk));
        return !comparable || had != rows_in_piece(rows, chunk, chunk_rows) || !step.block->equals(step.array, chunk);
    }

    void take(const Step& step) {
        const ChunkedArray& array = step.array;
        const Archetype& archetype = array.archetype();
        const bool owns_memory = array.cell().operations.destroy != nullptr;
        if (array.column() && !owns_memory && !array.has_bits() && array.column()->stride > 0) return take_plain(step);
        const std::size_t first = step.index * block_chunks;
        for (std::size_t chunk = first; chunk < std::min<std::size_t>(first + block_chunks, archetype.used_chunks);
             ++chunk) {
            const bool is_stale = (step.chunks >> (chunk - first) & 1) != 0;
            const std::size_t had = rows_in_piece(step.old_rows, chunk, chunk_rows);
            const std::uint32_t id = archetype.chunks[chunk];
            if (!array.column() && !array.sparse()) {
                const auto ids =
                    ids_in(*step.block).subspan(step.block->starts[chunk - first], archetype.rows_in(chunk));
                if (is_stale && storage_.put_entities(id, ids, had)) storage_.set_rearranged(id, changed_);
                continue;
            }
            // Plain values are compared only now, so that each chunk is still in the cache when it is overwritten.
            const bool is_changed = is_stale && (owns_memory || differs(step, chunk, archetype.size(), true));
            if (is_changed || (owns_memory && origin_ == Origin::speculation)) replace(step, chunk, had);
            if (!is_changed) continue;
            (array.sparse() ? array.sparse_part(chunk).rearranged
                            : array.header(chunk).written(array.column()->layout)) = changed_;
        }
    }

    /// The quick form of `take` for a plain array. It copies the values of neighbouring chunks as one, and does not
    /// compare those of a chunk that has other entities now, since every reader takes that as changed anyway.
    void take_plain(const Step& step) {
        const Archetype& archetype = step.array.archetype();
        const Column& column = *step.array.column();
        std::byte* to = nullptr;
        const std::byte* from = nullptr;
        std::size_t pending = 0;
        for (std::size_t i = 0, chunk = step.index * block_chunks; i < block_chunks && chunk < archetype.used_chunks;
             ++i, ++chunk) {
            if ((step.chunks >> i & 1) == 0) continue;
            const ChunkHeader& header = step.array.header(chunk);
            std::byte* const values = header.array(column.layout.values);
            const std::byte* const wanted = step.block->at(0) + i * column.layout.values.bytes;
            const std::size_t bytes = std::size_t{archetype.rows_in(chunk)} * column.stride;
            if (header.rearranged != changed_ && std::memcmp(values, wanted, bytes) == 0) continue;
            header.written(column.layout) = changed_;
            if (pending > 0 && (values != to + pending || wanted != from + pending))
                std::memcpy(to, from, std::exchange(pending, 0));
            if (std::exchange(pending, pending + bytes) > 0) continue;
            to = values;
            from = wanted;
        }
        if (pending > 0) std::memcpy(to, from, pending);
    }

    /// Gives a chunk the bits and values of a step's block, in place of those of the `had` rows that it had.
    void replace(const Step& step, std::size_t chunk, std::size_t had) noexcept {
        const ChunkedArray& array = step.array;
        const TypeInfo& cell = array.cell();
        const RowMask bits = step.block ? step.block->bits[chunk % block_chunks] : RowMask{};
        if (SparseColumn* const sparse = array.sparse()) {
            const std::uint32_t id = array.archetype().chunks[chunk];
            sparse->clear(id);
            if (!has_any_row(bits)) return;
            storage_.open_sparse(*sparse, id).present = bits;
        } else {
            array.each_run(chunk, had, [&](std::byte* values, std::size_t count) {
                destroy_values(*array.column(), values, count);
            });
            if (array.has_bits()) std::ranges::copy(bits, array.header(chunk).bits(array.column()->layout));
        }
        const ValueArray& values = step.copies.size() > 0 ? step.copies : *step.block;
        std::byte* source = values.at(step.block->starts[chunk % block_chunks]);
        array.each_run(chunk, [&](std::byte* first, std::size_t count) {
            move_values(cell, first, std::exchange(source, source + count * cell.size), count);
        });
    }

    /// Gives a change that some filter has yet to see its version.
    void mark(Archetype& archetype, const serialization::RankedChange& change, Version version) {
        const std::uint32_t id = archetype.chunks[change.chunk];
        if (!change.type) return storage_.set_rearranged(id, std::max(storage_.chunk(id).rearranged, version));
        SparseColumn* const sparse =
            is_stored_sparsely(change.type->kind) ? storage_.sparse_column(*change.type) : nullptr;
        Version& marked = !sparse             ? storage_.chunk(id).written(archetype.column(*change.type).layout)
                          : change.rearranged ? sparse->chunk(id).rearranged
                                              : sparse->chunk(id).written;
        marked = std::max(marked, version);
    }

    void restore_free_ids(std::size_t old_count) {
        constexpr std::size_t size = EntityTable::free_block;
        for (std::size_t index = 0; index < data_.free_ids.size(); ++index) {
            const std::span<const Entity> ids = ids_in(*data_.free_ids[index]);
            if (origin_ == Origin::any_world || ids.size() != rows_in_piece(old_count, index, size) ||
                storage_.entities().free_written(index) > data_.captured.at)
                storage_.put_free_ids(index * size, ids);
        }
    }

    void replace_singletons() {
        for (std::size_t i = singletons_.entries().size(); i-- > 0;) {
            const TypeInfo& type = *singletons_.entries()[i].type;
            const auto has_type = [&](const std::shared_ptr<SnapshotBlock>& each) { return each->type() == type; };
            if (!type.transient && std::ranges::none_of(data_.singletons, has_type)) singletons_.remove(type);
        }
        const ValueArray* copy = singleton_copies_.data();
        for (const std::shared_ptr<SnapshotBlock>& singleton : data_.singletons) {
            const TypeInfo& type = singleton->type();
            if (void* const old = singletons_.find(type); old && SpareSingletons::suits(*singleton))
                spares_.keep(type, old);
            singletons_.set(type, type.operations.copy ? copy++->at(0) : singleton->at(0));
        }
    }

    const SnapshotData& data_;
    Storage& storage_;
    Singletons& singletons_;
    SpareSingletons& spares_;
    Origin origin_;
    std::vector<Storage::ArchetypeSize> sizes_;
    std::vector<Step> steps_;
    /// Copies of the singletons that are not trivially copyable, for `run` to move from.
    std::vector<ValueArray> singleton_copies_;
    /// The change version that a chunk gets where it differs. No restored change filter takes it for news.
    Version changed_ = 0;
    StaleChunks stale_;
    std::vector<ComponentKey> keys_;
};

}  // namespace

void restore(const SnapshotData& data, World& world, bool is_own) {
    serialization::prepare(world, "restore the world");
    require_no_event_is_being_read(world, "restore the world");
    const Version base = SnapshotRestore(data, world, is_own ? Origin::own_world : Origin::any_world).run();
    restore_progress(data.progress, base, data.settled_rank, world);
    ++WorldInternals::attachments(world).restores;
    WorldInternals::structural_changes(world).storage().collect_garbage();
    if (const auto* const hooks = world.try_singleton<const RestoreHooks>()) {
        for (const auto hook : hooks->all) hook(world);
    }
}

void restore_entities(const SnapshotData& data, World& world) {
    SnapshotRestore(data, world, Origin::speculation).run();
}

}  // namespace shoal::detail
