#include <shoal/core.hpp>

#include <cmath>

#include "boids/boids.hpp"
#include "boids/view.hpp"
#include "games.hpp"

namespace boids {
namespace {

shoal::Status start(shoal::App& app) {
    const shoal::World& world = app.world();
    const auto fish = static_cast<double>(world.query<shoal::Boid>().count());
    const double in_range = crowding(world);
    if (in_range * fish < 1e8 || in_range < 200) return {};
    const double roomy = world.singleton<shoal::FlockSettings>().neighbor_distance * std::cbrt(1.25 * fish);
    shoal::warn("each fish starts with about " + std::to_string(std::llround(in_range)) +
                " others in range, so ticks will be slow; --set boids.wall_scale=" +
                std::to_string(std::llround(std::ceil(roomy - 1e-6))) + " would give them room");
    return {};
}

std::vector<shoal::Stat> stats(const shoal::World& world) {
    const Stats school = measure(world);
    return {{"fish", school.fish},
            {"mean_neighbors", school.mean_neighbors},
            {"mean_speed", school.mean_speed},
            {"polarization", school.polarization}};
}

}  // namespace

shoal::Game game() {
    return {.name = "boids",
            .version = std::string(shoal::engine_version),
            .build = [](shoal::App& app) { app.add_plugin(Plugin{}); },
            .scene = std::string(scene_text()),
            .start = start,
#if SHOAL_GRAPHICS
            .view = [](shoal::App& app) { app.add_plugin(View{}); },
#endif
            .stats = stats};
}

}  // namespace boids
