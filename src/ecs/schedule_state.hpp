#pragma once

#include <shoal/ecs/schedule.hpp>

#include <map>

#include "ecs/run_plan.hpp"

namespace shoal::detail {

/// What a Schedule keeps. Its world lists it, so that a snapshot can reach the systems.
class ScheduleState {
public:
    ScheduleNodes nodes;
    /// In the order of their `create`.
    std::vector<ScheduleNode*> created;
    /// By group, made when it first runs.
    std::map<std::string, RunPlan, std::less<>> plans;
    /// The steps of those plans that apply commands.
    ScheduleNodes command_points;
    Scratch scratch;
    bool sorted = false;
    bool running = false;

    void begin_edit(std::string_view name);
    Status sort();

    /// Every system of a sorted schedule, in order.
    std::vector<ScheduleNode*> systems();

    /// Calls `create` on those that are new.
    void create_systems(World& world);

    RunPlan& plan_for(std::string_view group, World& world);
};

}  // namespace shoal::detail
