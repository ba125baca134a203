#pragma once

#include <shoal/core/result.hpp>

#include "ecs/scheduling/schedule_node.hpp"

namespace shoal::detail {

/// Sets `applied_by` of each system that records commands, to the group whose sync point applies them. The nodes must
/// be sorted.
Status link_sync_points(ScheduleNodes& nodes);

/// The steps that run `root`: its leaves in order, with a sync point wherever commands are applied. The nodes of the
/// sync points are added to `points`. `systems` lists all systems of the schedule, in order.
std::vector<ScheduleNode*> steps_of(ScheduleNode& root, std::span<ScheduleNode* const> systems, ScheduleNodes& points);

}  // namespace shoal::detail
