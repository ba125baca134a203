#pragma once

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/world.hpp>

namespace shoal::detail {

/// Throws a Refusal that lists each type in the world that cannot be saved, or names a system with waiting commands.
void require_saveable(World& world);

/// Makes the checks of `require_saveable`, and returns the progress of the world's schedules, which those checks have
/// to capture anyway. It sets `ranks` as `serialization::capture_progress` does.
serialization::ScheduleProgress saveable_progress(World& world, serialization::VersionRanks& ranks);

/// The ranks of a sparse component or a relation in one chunk of one table.
struct SparseChange {
    std::size_t table;
    std::size_t chunk;
    serialization::ScheduleProgress::Rank rearranged;
    serialization::ScheduleProgress::Rank written;
};

/// Visits the chunks in which a sparse component or a relation has a higher rank than the chunk's own.
void each_sparse_change(const World& world, const TypeInfo& type, const serialization::VersionRanks& ranks,
                        FunctionRef<void(const SparseChange&)> visit);

/// The sparse components and relations that have a value, or whose loss some change filter has yet to see.
std::vector<const TypeInfo*> sparse_types_to_save(const World& world, const serialization::VersionRanks& ranks);

}  // namespace shoal::detail
