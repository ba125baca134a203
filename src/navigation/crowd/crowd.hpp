#pragma once

#include <shoal/navigation/plugin.hpp>
#include <shoal/transform/components.hpp>

#include "navigation/crowd/avoidance.hpp"
#include "navigation/crowd/course.hpp"

namespace shoal::detail::nav {

/// Moves the agents of a world. Its arrays, with an item for each agent, are filled anew in every tick.
class Crowd {
public:
    /// What one step reads.
    struct Context {
        World& world;
        const Surface& surface;
        const FlowFields& fields;
        float dt;
        float gravity;
    };

    /// Returns false if it left out an agent for a wrong value.
    bool step(const Context& context, NavigationStats& stats);

private:
    /// Where an agent starts the tick, and the link that it would get on. One that does not walk has no place.
    struct Start {
        Place place;
        const Arc* arc = nullptr;
    };
    /// What a chunk of agents has to tell the whole step.
    struct Summary {
        float largest_radius = 0;
        bool has_fault = false;
        bool uses_links = false;
    };

    Summary choose_courses(const Context& context);
    void walk(const Context& context);
    void use_links(const Context& context);

    std::vector<Start> starts_;
    std::vector<vec3> points_;
    std::vector<Walker> walkers_;
    std::vector<Steering> steerings_;
    Avoidance avoidance_;
};

}  // namespace shoal::detail::nav
