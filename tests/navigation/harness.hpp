#pragma once

#include <shoal/simd/target.hpp>

#include "navigation/levels.hpp"
#include "support/checks.hpp"

namespace levels {

/// An app with the NavigationPlugin.
struct Game {
    explicit Game(int threads = 1, SimdTarget simd = {}) : app({.threads = threads}) {
        world.set_singleton(simd);
        app.add_plugin(NavigationPlugin{});
    }

    void bake(const NavBakeSettings& settings = {}) { set_nav_mesh(world, *bake_nav_mesh(world, settings)); }

    std::uint64_t run(int ticks) {
        for (int i = 0; i < ticks; ++i) app.tick();
        return world.state_hash();
    }

    /// Makes a flow field to a new goal.
    Entity flow_to(vec3 goal, float congestion = FlowField().congestion) {
        return world.spawn(FlowField{{world.spawn(Position{goal})}, congestion});
    }

    /// Makes an agent that goes to `goal` by a flow field, or else by a path.
    Entity send(bool by_field, vec3 start, vec3 goal) {
        return by_field ? world.spawn(NavAgent{.flow = flow_to(goal, 0)}, Position{start})
                        : world.spawn(NavAgent{}, NavDestination{goal}, Position{start});
    }

    NavAgent& agent(Entity entity) { return world.get<NavAgent>(entity); }
    vec3& position(Entity entity) { return world.get<Position>(entity).value; }
    const std::string& problem() const { return world.singleton<NavigationStats>().problem; }

    /// Destroys the agents that have reached their goals, and returns how many.
    int remove_arrivals() {
        std::vector<Entity> arrived;
        world.query<const NavAgent>().each([&](Entity entity, const NavAgent& walker) {
            if (walker.reached()) arrived.push_back(entity);
        });
        for (const Entity entity : arrived) world.destroy(entity);
        return static_cast<int>(arrived.size());
    }

    /// How far the agent that is furthest from the open mesh is from it.
    float worst_stray() const {
        const NavSpace space(world);
        float worst = 0;
        world.query<With<NavAgent>, const Position>().each([&](const Position& at) {
            worst = std::max(worst, glm::distance(space.nearest(at.value).value_or(vec3(1e9F)), at.value));
        });
        return worst;
    }

    App app;
    World& world = app.world();
};

/// Ground of 40 m square, with a wall along x = 0 that has a doorway of this width in its middle.
inline void add_two_rooms(World& world, float doorway) {
    add_ground(world, 20);
    add_box(world, {-0.1F, 0, -20}, {0.1F, 1.5F, -doorway / 2});
    add_box(world, {-0.1F, 0, doorway / 2}, {0.1F, 1.5F, 20});
}

inline Entity add_door(World& world, float doorway) {
    return world.spawn(NavObstacle{.size = {0.1F, 2, doorway}}, Position{{0, 1, 0}});
}

inline testing::AssertionResult is_near(std::optional<vec3> point, vec3 expected, float tolerance) {
    if (!point) return testing::AssertionFailure() << "there is no point";
    if (glm::distance(*point, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is at " << point->x << ", " << point->y << ", " << point->z;
}

}  // namespace levels
