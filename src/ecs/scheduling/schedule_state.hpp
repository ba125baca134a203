#pragma once

#include <shoal/ecs/schedule.hpp>

#include <map>

#include "ecs/scheduling/execution_plan.hpp"

namespace shoal::detail {

/// The private state of a Schedule. The world lists it among its attachments, so that a snapshot can reach the systems.
class ScheduleState {
public:
    ScheduleNodes nodes;
    /// The systems whose `create` has been called, in the order of those calls.
    std::vector<ScheduleNode*> created;
    /// The execution plan of each group, by name. A plan is made when its group first runs.
    std::map<std::string, ExecutionPlan, std::less<>> plans;
    /// The nodes of the sync points in `plans`, at which commands are applied.
    ScheduleNodes sync_points;
    Scratch scratch;
    ScheduleProbe* probe = nullptr;
    bool sorted = false;
    bool running = false;

    void begin_edit(std::string_view name);
    Status sort();

    /// Every system of a sorted schedule, in order.
    std::vector<ScheduleNode*> systems();

    /// Calls `create` on the systems that have not had that call yet.
    void create_systems(World& world);

    ExecutionPlan& plan_for(std::string_view group, World& world);
};

}  // namespace shoal::detail
