#pragma once

#include <map>

#include "debugger/inspector.hpp"

// The debugger's views of a world. Each draws into the current window.
namespace shoal::detail {

/// Pause, step, and the slider through the last seconds.
void draw_transport(Subject& subject);
void step(Subject& subject);

/// Archetypes and pools.
void draw_memory(Subject& subject);

class SystemsView {
public:
    void draw(Subject& subject);

private:
    /// The time of one run, as a mean over the last half second or so.
    struct Average {
        std::uint64_t runs = 0;
        std::chrono::nanoseconds total{};
        double ms = 0;
    };

    std::map<std::pair<const App*, std::string>, Average> averages_;
    double averaged_at_ = -1;
};

class EntitiesView {
public:
    void draw(Subject& subject, Inspector& inspector);

private:
    std::string components_;
    std::string name_;
    std::uint64_t first_row_ = 0;
};

}  // namespace shoal::detail
