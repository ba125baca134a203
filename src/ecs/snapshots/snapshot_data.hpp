#pragma once

#include <memory>

#include "ecs/snapshots/schedule_progress.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal::detail {

/// The contents of a snapshot. They refer to nothing in the captured world, so they may outlive it and be restored into
/// another.
struct SnapshotData {
    /// The unit of copying and sharing: the values of one array in up to eight chunks.
    struct Block : ValueArray {
        /// The size of the block, with the heap memory that the reflected fields of its values own.
        std::size_t deep_bytes = 0;
    };

    /// One array of a world, in blocks that neighbouring snapshots of a History share while the values stay the same.
    using Blocks = std::vector<std::shared_ptr<Block>>;

    struct ColumnData {
        const TypeInfo* type = nullptr;
        /// The component's values: one for each entity, or for each chunk if it is a chunk component.
        Blocks values;
        Blocks bits;
        /// The value of a shared component. Such a value never changes, so a snapshot holds a reference and copies
        /// nothing.
        SharedValue shared;
        std::size_t shared_bytes = 0;
    };

    /// The copy of one archetype that has entities.
    struct Table {
        /// The `Archetype::id` of the source, by which the next snapshot of the same world finds the same table.
        std::uint64_t archetype_id = 0;
        std::size_t rows = 0;
        Blocks entities;
        std::vector<ColumnData> arrays;
        /// The change versions as ranks (see ScheduleProgress). Each chunk has that of `ChunkHeader::rearranged`, then
        /// one for each of `arrays`.
        std::vector<ScheduleProgress::Rank> ranks;
    };

    std::vector<Table> tables;
    /// The ids that no entity has. Together with the ids in `tables` they determine the entity table, which is not
    /// stored.
    Blocks unused_ids;
    /// The singletons that are not transient, in one block each.
    Blocks singletons;
    ScheduleProgress progress;

    /// The change version of the capture: every earlier write is at or before it.
    Version captured_at = 0;
    std::size_t bytes = 0;
    /// The part of `bytes` that this snapshot does not share with the one before it.
    std::size_t own_bytes = 0;
};

/// Captures a world into `data`, which stays as it was on an error. `previous` is null, or an earlier snapshot of this
/// world to share unchanged blocks with.
Status capture(World& world, SnapshotData& data, const SnapshotData* previous);

/// Replaces a world's entities, singletons and schedule progress with those of a snapshot.
void restore(const SnapshotData& data, World& world);

// The two functions below serve a Speculation. They handle only the entities, and restore into the world that was
// captured.

/// Captures a world's entities, without the values that cannot be copied.
void capture_entities(const World& world, SnapshotData& data);
/// Restores the entities of `capture_entities`, by moving from all values. The caller must first add the values that
/// could not be copied. Columns that were not written since the capture keep their change versions.
void restore_entities(const SnapshotData& data, World& world);

}  // namespace shoal::detail
