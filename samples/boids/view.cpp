#include "boids/view.hpp"

#include <shoal/flock.hpp>
#include <shoal/render.hpp>

#include "boids/fish_look.hpp"

namespace boids {
namespace {

using namespace shoal;

void draw_cube(Query<Boid> fish, const FlockSettings& flock, Canvas& canvas) {
    const vec3 corner(flock.wall_scale / 2);
    canvas.box(-corner, corner, {0.6F, 0.9F, 1.0F, 0.7F});
    canvas.print(std::to_string(fish.count()) + " fish");
}

/// Draws as fish the boids to which a scene or a save has given no Look.
void draw_plain_boids(Query<Boid, const LocalToWorld, Without<Look>> boids, Canvas& canvas) {
    const Look look = fish_look();
    boids.each_chunk([&](std::span<const LocalToWorld> matrices) { canvas.draw(look, matrices); });
}

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    const float side = world.singleton<FlockSettings>().wall_scale;
    world.set_singleton(Camera{.target = {0, -0.07F * side, 0}, .distance = 2.15F * side});
    world.set_singleton(Environment{.above = {0.16F, 0.55F, 0.7F},
                                    .horizon = {0.07F, 0.31F, 0.45F},
                                    .below = {0, 0.01F, 0.06F},
                                    .ambient = {0.56F, 0.7F, 0.78F},
                                    .sun_size = 0.08F,
                                    .fog_start = -0.15F * side,
                                    .fog_depth = 0.6F * side});
    app.add_system("boids.cube", draw_cube).in(groups::presentation);
    app.add_system("boids.plain", draw_plain_boids).in(groups::presentation);
}

}  // namespace boids
