#pragma once

#include <memory>

#include "ecs/snapshots/schedule_progress.hpp"
#include "ecs/snapshots/snapshot_block.hpp"

namespace shoal::detail {

/// The contents of a snapshot. They refer to nothing in the captured world, so they may outlive it and be restored into
/// another.
struct SnapshotData {
    /// Blocks, which neighbouring snapshots of a History share while the values stay the same.
    using Blocks = std::vector<std::shared_ptr<SnapshotBlock>>;

    /// The copy of one ChunkedArray.
    struct Array {
        const TypeInfo* type = nullptr;
        /// Whether this is the column of a relation that lists sources.
        bool is_inverse = false;
        /// Empty unless the array has data. A block of a sparse column is null if none of its rows has a value.
        Blocks blocks;
        /// The value of a shared component. Such a value never changes, so a snapshot holds a reference and copies
        /// nothing.
        SharedValue shared;
        std::size_t bytes = 0;
        /// The archetype's id, and the change version of the last capture that found this array stale. Within one
        /// History, arrays in the same place with the same stamp are equal, so a spare snapshot may keep its own.
        std::pair<std::uint64_t, Version> stamp;
    };

    /// The copy of one archetype that has entities.
    struct Table {
        /// The `Archetype::id` of the source, by which the same world finds the same table.
        std::uint64_t archetype_id = 0;
        std::size_t rows = 0;
        Array entities;
        /// In the order of the source's `columns` and `sparse_columns`.
        std::vector<Array> columns;
        std::vector<Array> sparse_columns;
        /// The changes whose ranks are above `settled_rank`.
        std::vector<serialization::RankedChange> recent_changes;
    };

    std::vector<Table> tables;
    /// The free list in blocks of `EntityTable::free_block`, and the retired indices. Together with the ids in `tables`
    /// they determine the entity table, which is not stored.
    Blocks free_ids;
    std::size_t free_count = 0;
    std::vector<Entity> retired_ids;
    std::uint64_t next_pair_serial = 0;
    /// The singletons that are not transient, in one block each.
    Blocks singletons;
    ScheduleProgress progress;
    /// The rank of all changes that no table lists: 1 if some change filter has never run, and otherwise 0.
    ScheduleProgress::Rank settled_rank = 0;

    Watermark captured;
    std::size_t bytes = 0;
    /// The part of `bytes` that this snapshot does not share with the one before it.
    std::size_t own_bytes = 0;
};

/// Captures a world into `data`, which stays as it was on an error. `previous` is null, or an earlier snapshot of this
/// world: then only the chunks that are stale since are looked at, and unchanged blocks are shared.
/// `values_only` leaves out the progress of the schedules.
Status capture(World& world, SnapshotData& data, const SnapshotData* previous, bool values_only = false);

/// Replaces a world's entities, singletons and schedule progress with those of a snapshot. Only the chunks that differ,
/// and those that a change filter had yet to see, get new change versions. With `is_own`, the caller promises that the
/// snapshot is of this very world, and only the chunks that are stale since are looked at.
void restore(const SnapshotData& data, World& world, bool is_own);

// The two functions below serve a Speculation. They handle only the entities, and restore into the world that was
// captured.

/// Captures a world's entities, without the values that cannot be copied.
void capture_entities(const World& world, SnapshotData& data);
/// Restores the entities of `capture_entities`, by moving from all values that own memory. The caller must first add
/// the values that could not be copied.
void restore_entities(const SnapshotData& data, World& world);

}  // namespace shoal::detail
