#pragma once

#include <shoal/ecs/detail/system.hpp>
#include <shoal/ecs/schedule.hpp>

#include <chrono>
#include <deque>
#include <string>

#include "ecs/scheduling/running_systems.hpp"

namespace shoal::detail {

/// A system or a group of systems, as one node in the tree of a schedule.
struct ScheduleNode {
    /// Where a node runs within its group, as `Placement::first` and `Placement::last` ask.
    enum class Phase : std::uint8_t { first, middle, last };

    // The members below hold what the user declared through Schedule and Placement.
    std::string name;
    /// The number of nodes that were added to the schedule before this one.
    std::size_t added_as = 0;
    /// The node's system, or null if the node is a group.
    std::unique_ptr<System> system;
    /// The name of the enclosing group. Empty for a group that stands alone.
    std::string group;
    std::vector<std::string> before;
    std::vector<std::string> after;
    Phase phase = Phase::middle;
    bool only_if_matched = false;
    bool idles_when_empty = false;
    bool on_main_thread = false;
    bool enabled = true;
    /// The name of the group whose sync point applies the system's commands. Empty means the system's own group.
    std::string applies_in;
    bool applies_at_start = false;

    // The members below are filled in when the schedule is sorted.
    ScheduleNode* parent = nullptr;
    /// The members of a group, in the order in which they run.
    std::vector<ScheduleNode*> children;
    /// The nodes that must finish before this one starts, by `before` and `after` constraints.
    std::vector<const ScheduleNode*> waits_for;
    /// The group whose sync point applies the system's commands. Null if the system records none.
    const ScheduleNode* applied_by = nullptr;

    // The members below are the node's run-time state and statistics.
    SystemIdentity identity;
    bool created = false;
    std::uint64_t runs = 0;
    std::chrono::nanoseconds total_time{};
    SkippedCommands skipped;
    /// The system's longest recent run time, which decides whether it becomes a job. A system counts as slow until it
    /// has run.
    std::chrono::nanoseconds expected_time = std::chrono::nanoseconds::max();

    bool is_within(const ScheduleNode& ancestor) const {
        return this == &ancestor || (parent && parent->is_within(ancestor));
    }
    /// False inside the initialization and presentation groups. Those follow real time, so no snapshot holds their
    /// state.
    bool is_simulation() const {
        return parent ? parent->is_simulation() : name != groups::initialization && name != groups::presentation;
    }

    bool effectively_enabled() const { return enabled && (!parent || parent->effectively_enabled()); }
};

/// All nodes of a schedule. A deque lets them keep their addresses as more are added.
using ScheduleNodes = std::deque<ScheduleNode>;

}  // namespace shoal::detail
