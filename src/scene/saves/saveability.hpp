#pragma once

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/world.hpp>

namespace shoal::detail {

/// Throws a Refusal that lists each type in the world that cannot be saved, or names a system with waiting commands.
void require_saveable(World& world);

/// Makes the checks of `require_saveable`, and returns the progress of the world's schedules, which those checks have
/// to capture anyway. It sets `ranks` as `serialization::capture_progress` does.
serialization::ScheduleProgress saveable_progress(World& world, serialization::VersionRanks& ranks);

}  // namespace shoal::detail
