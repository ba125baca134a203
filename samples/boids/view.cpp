#include "boids/view.hpp"

#include <shoal/flock.hpp>
#include <shoal/render.hpp>

#include "boids/fish_mesh.hpp"

namespace boids {
namespace {

using namespace shoal;

class DrawSchool {
public:
    void create(World& world) {
        const bool many = world.query<Boid>().count() > 3000;
        mesh_ = world.singleton<Canvas>().add_mesh(fish_mesh(many ? Detail::distant : Detail::close));
    }

    void update(Query<Boid, const LocalToWorld> fish, const FlockSettings& flock, Canvas& canvas) const {
        fish.each_chunk([&](std::span<const LocalToWorld> matrices) { canvas.draw(mesh_, matrices); });
        const vec3 corner(flock.wall_scale / 2);
        canvas.wire_box(-corner, corner, {0.6F, 0.9F, 1.0F, 0.7F});
        canvas.print(std::to_string(fish.count()) + " fish");
    }

private:
    MeshId mesh_{};
};

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    const float side = world.singleton<FlockSettings>().wall_scale;
    world.set_singleton(OrbitCamera{.target = {0, -0.07F * side, 0}, .distance = 2.15F * side});
    world.singleton<Canvas>().environment = {.fog_start = -0.15F * side, .fog_depth = 0.6F * side};
    app.add_system("boids.draw", DrawSchool{}).in(groups::presentation);
}

}  // namespace boids
