#pragma once

#include <shoal/core/result.hpp>

#include "ecs/scheduling/schedule_node.hpp"

namespace shoal::detail {

/// Finds a system or group by its name. The error suggests the nearest name.
Result<ScheduleNode*> find_node(ScheduleNodes& nodes, std::string_view name);

/// Sorts a schedule topologically, and fills in `parent`, `children` and `waits_for` of every node. The error names an
/// unknown node or a cycle.
Status sort_nodes(ScheduleNodes& nodes);

/// The systems and empty groups in and below a sorted node, in order.
std::vector<ScheduleNode*> leaves_of(ScheduleNode& node);

}  // namespace shoal::detail
