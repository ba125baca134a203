#include "boids/boids.hpp"

#include <algorithm>

namespace boids {

using namespace shoal;

void Scene::add_to(Settings& settings) {
    settings.add("boids.count", count, 0, 10'000'000, "number of fish");
    settings.add("boids.init_speed", init_speed, 0, 10'000, "speed at the start, in units a second");
    flock.add_to(settings, "boids.");
}

double Scene::crowding() const {
    const double reach = flock.neighbor_distance / flock.wall_scale;
    return count * std::min(1.0, 4.0 / 3 * math::pi * reach * reach * reach);
}

void Scene::build(App& app) const {
    app.add_plugin(FlockPlugin{flock});

    World& world = app.world();
    const Entity fish =
        world.spawn(Prefab{}, Boid{}, Position{}, Velocity{}, Acceleration{}, Rotation{}, Scale{}, LocalToWorld{});
    world.instantiate(fish, count);
    world.destroy(fish);

    const vec3 corner(flock.wall_scale / 2);
    world.query<Boid, Position, Velocity, Rotation, Scale, LocalToWorld>().par_each(
        [&](Entity entity, Position& position, Velocity& velocity, Rotation& rotation, Scale& scale,
            LocalToWorld& matrix) {
            Random random(seed, entity.index);
            position.value = random.in_box(-corner, corner);
            const vec3 heading = random.direction();
            velocity.value = heading * init_speed;
            rotation.value = math::look_rotation(heading);
            scale.value = vec3(random.uniform(0.36F, 0.54F));  // The mesh is one unit long.
            matrix = LocalToWorld::from(position.value, rotation.value, scale.value);
        });
}

Stats measure(const World& world) {
    Stats stats;
    glm::dvec3 headings(0);
    world.query<Boid, const Velocity>().each([&](const Velocity& velocity) {
        ++stats.fish;
        stats.mean_speed += glm::length(velocity.value);
        headings += math::normalize_or(velocity.value, vec3(0));
    });
    if (stats.fish == 0) return stats;

    const auto fish = static_cast<double>(stats.fish);
    stats.mean_neighbors = static_cast<double>(world.singleton<FlockStats>().neighbors) / fish;
    stats.mean_speed /= fish;
    stats.polarization = glm::length(headings) / fish;
    return stats;
}

}  // namespace boids
