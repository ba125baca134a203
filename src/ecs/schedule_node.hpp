#pragma once

#include <shoal/ecs/detail/system.hpp>

#include <chrono>
#include <deque>
#include <string>

#include "ecs/running_systems.hpp"

namespace shoal::detail {

/// A system or a group.
struct ScheduleNode {
    enum class Band : std::uint8_t { first, middle, last };

    // What the user said.
    std::string name;
    /// How many were added before it.
    std::size_t added_as = 0;
    /// Null for a group.
    std::unique_ptr<System> system;
    /// Empty for a group that stands alone.
    std::string group;
    std::vector<std::string> before;
    std::vector<std::string> after;
    Band band = Band::middle;
    bool only_if_matched = false;
    bool on_main_thread = false;
    bool enabled = true;
    /// The group that applies its commands. Empty for its own.
    std::string applies_in;
    bool applies_at_start = false;

    // What `sort_nodes` makes of it.
    ScheduleNode* parent = nullptr;
    /// In the order in which they run.
    std::vector<ScheduleNode*> children;
    /// Those that `before` and `after` say must finish first.
    std::vector<const ScheduleNode*> waits_for;
    /// Null if it records no commands.
    const ScheduleNode* applied_by = nullptr;

    // What running it has shown.
    SystemIdentity identity;
    bool created = false;
    std::uint64_t runs = 0;
    std::chrono::nanoseconds total_time{};
    SkippedCommands skipped;
    /// A recent worst case. Until it has run, a system counts as slow.
    std::chrono::nanoseconds expected_time = std::chrono::nanoseconds::max();

    bool is_within(const ScheduleNode& ancestor) const {
        return this == &ancestor || (parent && parent->is_within(ancestor));
    }
    /// False in the groups that run once a frame. Those follow real time, so no snapshot holds their state.
    bool is_simulation() const {
        return parent ? parent->is_simulation() : name != groups::initialization && name != groups::presentation;
    }

    bool effectively_enabled() const { return enabled && (!parent || parent->effectively_enabled()); }
};

/// A deque, so that nodes keep their addresses.
using ScheduleNodes = std::deque<ScheduleNode>;

}  // namespace shoal::detail
