#pragma once

#include <shoal/ecs/serialization.hpp>

namespace shoal::detail {

using serialization::ScheduleProgress;
using serialization::VersionRanks;

/// Restores which of a world's systems are enabled, the checkpoints of their change filters, and their unread events.
/// Rank 0 becomes the change version `base`. A filter whose rank is below `settled_rank`, and any that `progress` does
/// not have, then sees every chunk as changed.
void restore_progress(const ScheduleProgress& progress, Version base, ScheduleProgress::Rank settled_rank,
                      World& world);

/// Fails a check while an `Events` span of the world exists, whose events must not be replaced under it. `action`
/// completes the message "cannot ...".
void require_no_event_is_being_read(const World& world, const char* action);

}  // namespace shoal::detail
