#pragma once

#include <shoal/core/result.hpp>

#include "ecs/schedule_node.hpp"

namespace shoal::detail {

/// The error suggests the nearest name.
Result<ScheduleNode*> find_node(ScheduleNodes& nodes, std::string_view name);

/// Fills in `parent`, `children` and `waits_for` of every node.
Status sort_nodes(ScheduleNodes& nodes);

/// The systems and empty groups in and below a sorted node, in order.
std::vector<ScheduleNode*> leaves_of(ScheduleNode& node);

}  // namespace shoal::detail
