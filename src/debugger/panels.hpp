#pragma once

#include <chrono>
#include <map>

#include "debugger/inspector.hpp"

// The built-in panels of the debugger. Each draws into the current Dear ImGui window.
namespace shoal::detail {

/// The buttons that pause and step, and the slider that rewinds.
void draw_time_controls(DebugTarget& target);

/// Pauses the target's app, and takes it one tick on.
void step_one_tick(DebugTarget& target);

/// The Memory tab: each archetype with its chunks.
void draw_memory(DebugTarget& target);

/// The Systems tab: each system with its run time and a switch that enables it.
class SystemsView {
public:
    void draw(DebugTarget& target);

private:
    /// The time that one run of a system takes, as a mean over the last half second or so.
    struct Average {
        /// The system's totals when the mean was last taken.
        std::uint64_t runs = 0;
        std::chrono::nanoseconds total{};
        double ms = 0;
    };

    std::map<std::pair<const App*, std::string>, Average> averages_;
    double averaged_at_ = -1;
};

/// The Entities tab: a filtered list, and the inspector for the selected entity.
class EntitiesView {
public:
    void draw(DebugTarget& target, Inspector& inspector);

private:
    std::string components_;
    std::string name_;
    std::uint64_t first_row_ = 0;
};

}  // namespace shoal::detail
