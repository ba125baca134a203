// A navigation mesh with a door and a lift, a crowd that chases a player, and a guard on a path of its own.

#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>

#include <cstdio>

using namespace shoal;

struct Grenade {};
SHOAL_REFLECT(Grenade);

void explode(Query<Grenade, const Position> grenades, Query<NavAgent, const Position> agents, Commands& commands) {
    grenades.each([&](Entity grenade, const Position& blast) {
        agents.par_each([&](NavAgent& agent, const Position& position) {
            const vec3 away = position.value - blast.value;
            if (glm::length(away) < 4) agent.knockback += away * 2.0F + vec3(0, 4, 0);
        });
        commands.destroy(grenade);
    });
}

// The only manual link of this level is the lift.
void ride_lift(Query<NavAgent, Position> agents, const Time& time) {
    agents.par_each([&](NavAgent& agent, Position& position) {
        if (!agent.link) return;
        position.value.y += 2 * time.dt;
        if (position.value.y < agent.link_end.y) return;
        position.value = agent.link_end;
        agent.leave_link();
    });
}

void report_route(const NavSpace& space, const Time& time) {
    const NavPath path = space.find_path({-15, 0, 0}, {15, 3, 0});
    if (time.tick % 600 == 1) std::printf("%.1f m%s\n", double{path.length()}, path.partial ? ", partial" : "");
}

int main() {
    App app;
    app.add_plugin(NavigationPlugin{});
    World& world = app.world();
    const Collider box{.shape = Shape::box};
    world.spawn(box, Position{{0, -0.5F, 0}}, Scale{{40, 1, 20}});
    world.spawn(box, Position{{0, 1.5F, -6}}, Scale{{0.5F, 3, 8}});
    world.spawn(box, Position{{0, 1.5F, 6}}, Scale{{0.5F, 3, 8}});
    world.spawn(box, Position{{15, 1.5F, 0}}, Scale{{10, 3, 20}});
    const Entity door = world.spawn(box, NavObstacle{}, Position{{0, 1.5F, 0}}, Scale{{0.2F, 3, 4}});
    world.spawn(NavLink{.start = {9, 0, 0}, .end = {11, 3, 0}, .capacity = 8, .manual = true});

    const Result<NavMesh> mesh = bake_nav_mesh(world, {.agent_radius = 0.4F, .agent_height = 1.8F});
    if (!mesh) return std::puts(mesh.error().message.c_str()), 1;
    set_nav_mesh(world, *mesh);

    const Entity player = world.spawn(Position{{15, 3, 0}});
    const Entity chase = world.spawn(FlowField{.goals = {player}});
    for (int i = 0; i < 50; ++i) world.spawn(NavAgent{.flow = chase, .stop_distance = 1}, Position{{-15, 0, 0}});

    const Entity guard = world.spawn(NavAgent{.speed = 2}, NavDestination{.point = {5, 0, 8}}, Position{{-5, 0, 8}});

    app.add_system("explode", explode).before("navigation.step");
    app.add_system("lift", ride_lift).after("navigation.step");
    app.add_system("route", report_route);
    for (int tick = 0; tick < 600; ++tick) app.tick();
    const bool is_shut_out = world.get<NavAgent>(guard).partial;

    world.spawn(Grenade{}, Position{{-2, 0, 0}});
    world.get<NavObstacle>(door).enabled = false;
    for (int tick = 0; tick < 1800; ++tick) app.tick();

    int upstairs = 0;
    world.query<With<NavAgent>, const Position>().each(
        [&](const Position& at) { upstairs += at.value.y == 3 ? 1 : 0; });
    return is_shut_out && upstairs == 50 && world.get<NavAgent>(guard).reached() ? 0 : 1;
}
