#include <algorithm>

#include "ecs/snapshots/chunked_array.hpp"
#include "ecs/snapshots/snapshot_data.hpp"
#include "ecs/storage/archetype_graph.hpp"

namespace shoal::detail {
namespace {

std::span<const Entity> ids_in(const ValueArray& block) {
    return {reinterpret_cast<const Entity*>(block.at(0)), block.size()};
}

/// Restores a snapshot into a world. The constructor takes the memory and makes the copies that `run` needs, so that
/// the world stays as it was if one of those throws.
class SnapshotRestore {
public:
    SnapshotRestore(const SnapshotData& data, World& world, bool ends_speculation)
        : data_(data),
          storage_(WorldInternals::structural_changes(world).storage()),
          singletons_(WorldInternals::singletons(world)),
          ends_speculation_(ends_speculation) {
        for (const SnapshotData::Table& table : data.tables) sizes_.push_back({&prepare(table), table.rows});
        for (const std::shared_ptr<SnapshotData::Block>& block : data.unused_ids)
            std::ranges::copy(ids_in(*block), std::back_inserter(unused_ids_));
        for (const std::shared_ptr<SnapshotData::Block>& singleton : data.singletons) {
            singletons_.memory_for(singleton->type());
            if (singleton->type().operations.copy) copies_.push_back(singleton->clone());
        }
    }

    /// Replaces the world's state, and returns the change version that stands for rank 0. That version is later than
    /// any so far, so readers whose checkpoints are not restored, such as a renderer, see everything as changed.
    Version run() {
        std::vector<std::size_t> old_rows;
        for (const Storage::ArchetypeSize& size : sizes_) old_rows.push_back(size.archetype->size());
        storage_.reset(sizes_, unused_ids_);
        const Version base = storage_.advance_clock(Version{data_.progress.top_rank} + 2) + 1;
        for (std::size_t i = 0; i < sizes_.size(); ++i) fill(*sizes_[i].archetype, data_.tables[i], old_rows[i], base);
        storage_.finish_reset();
        if (!ends_speculation_) replace_singletons();
        return base;
    }

private:
    Archetype& prepare(const SnapshotData::Table& table) {
        keys_.clear();
        for (const SnapshotData::ColumnData& array : table.arrays) {
            const TypeInfo& type = *array.type;
            if (type.kind == ComponentKind::shared) {
                keys_.push_back({&type, storage_.archetypes().adopt(type, array.shared)});
                continue;
            }
            keys_.push_back({&type});
            if (!type.operations.copy || ends_speculation_) continue;
            for (const std::shared_ptr<SnapshotData::Block>& block : array.values) copies_.push_back(block->clone());
        }
        layouts_.reserve(keys_.size());
        return storage_.archetypes().of(keys_);
    }

    void fill(const Archetype& archetype, const SnapshotData::Table& table, std::size_t old_rows, Version base) {
        layouts_.clear();
        for (const SnapshotData::ColumnData& array : table.arrays) {
            const Column& column = archetype.column(*array.type);
            if (!column.shared) fill(ChunkedArray::of_values(archetype, column), array.values);
            fill(ChunkedArray::of_bits(archetype, column), array.bits);
            layouts_.push_back(column.layout);
        }

        const ScheduleProgress::Rank* rank = table.ranks.data();
        const std::uint32_t* chunk = archetype.chunks.data();
        for (const std::shared_ptr<SnapshotData::Block>& block : table.entities) {
            for (std::span<const Entity> ids = ids_in(*block); !ids.empty(); ++chunk) {
                const std::size_t rows = std::min<std::size_t>(ids.size(), archetype.capacity);
                storage_.put_entities(*chunk, ids.first(rows), old_rows);
                ids = ids.subspan(rows);
                if (ends_speculation_) {
                    renew_versions(*chunk, std::min<std::size_t>(old_rows, archetype.capacity) == rows, base);
                } else {
                    storage_.set_rearranged(*chunk, base + *rank++);
                    for (const ColumnLayout layout : layouts_) storage_.chunk(*chunk).written(layout) = base + *rank++;
                }
                old_rows -= std::min(old_rows, rows);
            }
        }
    }

    /// Marks as changed again what a speculation has written in a chunk, since a cache may have taken in the
    /// speculative values.
    void renew_versions(std::uint32_t chunk, bool had_as_many_rows, Version base) {
        const ChunkHeader& header = storage_.chunk(chunk);
        if (!had_as_many_rows || header.rearranged > data_.captured_at) storage_.set_rearranged(chunk, base);
        for (const ColumnLayout layout : layouts_) {
            if (header.written(layout) > data_.captured_at) header.written(layout) = base;
        }
    }

    void fill(const ChunkedArray& chunked, const SnapshotData::Blocks& blocks) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            const TypeInfo& type = blocks[index]->type();
            std::byte* source = movable(*blocks[index]);
            chunked.each_contiguous(storage_, index, [&](std::byte* first, std::size_t count) {
                move_values(type, first, std::exchange(source, source + count * type.size), count);
            });
        }
    }

    void replace_singletons() {
        for (std::size_t i = singletons_.entries().size(); i-- > 0;) {
            const TypeInfo& type = *singletons_.entries()[i].type;
            const auto has_type = [&](const std::shared_ptr<SnapshotData::Block>& each) {
                return each->type() == type;
            };
            if (!type.transient && std::ranges::none_of(data_.singletons, has_type)) singletons_.remove(type);
        }
        for (const std::shared_ptr<SnapshotData::Block>& singleton : data_.singletons) {
            singletons_.set(singleton->type(), movable(*singleton));
        }
    }

    /// The values of a block, in a form that may be moved from. Blocks must be asked for in the order in which the
    /// constructor copied them.
    std::byte* movable(const ValueArray& block) {
        return (block.type().operations.copy && !ends_speculation_ ? copies_[next_copy_++] : block).at(0);
    }

    const SnapshotData& data_;
    Storage& storage_;
    Singletons& singletons_;
    bool ends_speculation_;
    std::vector<Storage::ArchetypeSize> sizes_;
    std::vector<Entity> unused_ids_;
    /// Copies of the blocks whose values are not trivially copyable, for `run` to move from.
    std::vector<ValueArray> copies_;
    std::size_t next_copy_ = 0;
    std::vector<ComponentKey> keys_;
    std::vector<ColumnLayout> layouts_;
};

}  // namespace

void restore(const SnapshotData& data, World& world) {
    serialization::prepare(world, "restore the world");
    require_no_event_is_being_read(world, "restore the world");
    restore_progress(data.progress, SnapshotRestore(data, world, false).run(), world);
    ++WorldInternals::attachments(world).restores;
    WorldInternals::structural_changes(world).storage().collect_garbage();
}

void restore_entities(const SnapshotData& data, World& world) { SnapshotRestore(data, world, true).run(); }

}  // namespace shoal::detail
