#pragma once

#include <shoal/core/result.hpp>

#include "ecs/schedule_node.hpp"

namespace shoal::detail {

/// Finds the group at which each system's commands are applied. The nodes are sorted.
Status link_command_points(ScheduleNodes& nodes);

/// The leaves of a sorted node in order, and among them a step that takes the whole world wherever commands are
/// applied. Those steps are put in `points`. `systems` are all of the schedule's, in order.
std::vector<ScheduleNode*> steps_of(ScheduleNode& root, std::span<ScheduleNode* const> systems, ScheduleNodes& points);

}  // namespace shoal::detail
