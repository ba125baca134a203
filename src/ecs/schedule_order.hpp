#pragma once

#include <shoal/core/result.hpp>

#include "ecs/schedule_node.hpp"

namespace shoal::detail {

/// The error suggests the nearest name.
Result<ScheduleNode*> find_node(ScheduleNodes& nodes, std::string_view name);

/// Fills in `parent`, `children` and `waits_for` of every node.
Status sort_nodes(ScheduleNodes& nodes);

/// The systems in and below a sorted node, in order.
std::vector<ScheduleNode*> systems_within(ScheduleNode& node);

}  // namespace shoal::detail
