#pragma once

#include <shoal/container/detail/refusal.hpp>
#include <shoal/container/file.hpp>
#include <shoal/navigation.hpp>

#include "navigation/mesh/mesh.hpp"

namespace loaders {

/// Gives any bytes to the loader of navigation meshes, as a whole file or as the contents of one, and returns whether
/// it took them. Agents then walk on what is taken.
inline bool navmesh(std::string_view bytes) {
    using namespace shoal;
    const Result<NavMesh> mesh = detail::unless_refused({}, [&] {
        const std::string contents =
            container::is_shoal_file(bytes)
                ? detail::insist(container::unpack(bytes, &container::nav_mesh_format, 256 << 10)).contents
                : std::string(bytes);
        return NavMesh(std::make_shared<detail::nav::Mesh>(detail::nav::decode(contents)));
    });
    if (!mesh) return false;

    std::vector<vec3> points;
    mesh->each_polygon([&](std::span<const vec3> corners) { points.push_back(corners[0]); });
    App app({.threads = 1});
    app.add_plugin(NavigationPlugin{});
    World& world = app.world();
    set_nav_mesh(world, *mesh);
    const Entity flow = world.spawn(FlowField{{world.spawn(Position{points.back()})}});
    world.spawn(NavAgent{.flow = flow, .knockback = {90, 0, 70}}, Position{points.front()});
    world.spawn(NavAgent{.speed = 100}, NavDestination{points.front()}, Position{points[points.size() / 2]});
    for (int tick = 0; tick < 3; ++tick) app.tick();
    check_navigation(world).require();
    return true;
}

}  // namespace loaders
