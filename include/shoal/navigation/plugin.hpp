#pragma once

#include <shoal/app/app.hpp>
#include <shoal/transform/debug_draw.hpp>

namespace shoal {

/// Singleton: the "navigation." settings. They may be changed between ticks.
struct NavigationSettings {
    static constexpr int max_budget = 1 << 24;

    /// How many polygons of each flow field are worked out in a tick.
    int flow_budget = 1024;
    /// Agents' path searches start while they have expanded fewer nodes than this in the tick. The others wait.
    int path_budget = 4096;
    /// How fast an agent falls after a knockback, in metres a second squared.
    float gravity = 9.81F;

    Status shoal_validate() const;
};
SHOAL_REFLECT(NavigationSettings, flow_budget, path_budget, gravity);

/// Singleton: what the last step did.
struct NavigationStats {
    static constexpr bool shoal_transient = true;

    std::uint64_t agents = 0;
    /// How many paths were planned, how many nodes that expanded, and how many agents still wait for one.
    std::uint64_t paths = 0;
    std::uint64_t path_nodes = 0;
    std::uint64_t paths_waiting = 0;
    /// Empty, unless something was left out. Then it is the error of `check_navigation`.
    std::string problem;
};
SHOAL_REFLECT(NavigationStats, agents, paths, path_nodes, paths_waiting, problem);

/// Adds the system "navigation.step" and the TransformPlugin. The step works on flow fields and paths, and moves the
/// agents. A system that gives them orders goes before it.
struct NavigationPlugin {
    static void build(App& app);
};

/// An error if the world's state was made on another mesh than it has, as after loading the save of another level, or
/// if it has agents and no mesh. Otherwise one that names the first entity which is left out for a wrong value.
Status check_navigation(const World& world);

/// Debug drawing: the polygons of the mesh, with its obstacles and links.
void draw_nav_mesh(const World& world, const DebugDraw& lines);
/// Debug drawing: an arrow on each polygon for each flow field, in a colour for each goal.
void draw_flow_fields(const World& world, const DebugDraw& lines);
/// Debug drawing: the first 20,000 agents, with their velocities and their paths.
void draw_nav_agents(const World& world, const DebugDraw& lines);

}  // namespace shoal
