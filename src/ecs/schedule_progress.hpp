#pragma once

#include <shoal/ecs/serialization.hpp>

namespace shoal::detail {

using serialization::ScheduleProgress;
using serialization::VersionRanks;

/// Puts the switches, change filters and unread events of a world's systems back. Rank 0 becomes the version `base`.
void restore_progress(const ScheduleProgress& progress, Version base, World& world);

}  // namespace shoal::detail
