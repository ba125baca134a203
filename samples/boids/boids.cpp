#include "boids/boids.hpp"

#include <shoal/scene.hpp>

#include <algorithm>

#include "boids/fish_look.hpp"

namespace boids {
namespace {

using namespace shoal;

void offer_settings(Settings& settings, School& school, FlockSettings& flock) {
    settings.add("boids.count", school.count, 0, 10'000'000, "number of fish").at_start_only = true;
    settings.add("boids.init_speed", school.init_speed, 0, 10'000, "speed at the start, in units a second")
        .at_start_only = true;
    flock.add_to(settings, "boids.");
}

/// Which components the scene gives a fish itself, so that they are not drawn at random.
struct Given {
    bool position;
    bool velocity;
    bool scale;
};

void release(World& world, std::span<const Entity> school, const Fish& fish, Given given) {
    const vec3 corner(world.singleton<const FlockSettings>().wall_scale / 2);
    const float speed = world.singleton<const School>().init_speed;
    const std::uint64_t seed = world.singleton<const Seed>().value;
    for (const Entity entity : school) {
        Random random(seed, entity.index);
        const vec3 somewhere = random.in_box(-corner, corner);
        const vec3 direction = random.direction();
        const float length = random.uniform(fish.shortest, fish.longest);  // The mesh's own length is 1.

        vec3& position = world.get<Position>(entity).value;
        vec3& velocity = world.get<Velocity>(entity).value;
        vec3& scale = world.get<Scale>(entity).value;
        if (!given.position) position = somewhere;
        if (!given.velocity) velocity = direction * speed;
        if (!given.scale) scale = vec3(length);
        const vec3 heading = given.velocity ? math::normalize_or(velocity, direction) : direction;
        const quat rotation = world.get<Rotation>(entity).value = math::look_rotation(heading);
        world.get<LocalToWorld>(entity) = LocalToWorld::from(position, rotation, scale);
    }
}

Status bake_fish(const Fish& fish, Baking& baking) {
    if (!baking.entity()) return Error{"it belongs on an entity or a spawner"};
    if (!(fish.shortest > 0 && fish.shortest <= fish.longest && fish.longest <= 1000)) {
        return Error{"its lengths must be over 0 and up to 1000, with the shortest first"};
    }
    World& draft = baking.world();
    const Entity entity = baking.entity();
    const Given given{draft.has<Position>(entity), draft.has<Velocity>(entity), draft.has<Scale>(entity)};
    std::apply([&]<class... Parts>(Parts... parts) { ((draft.has<Parts>(entity) ? void() : baking.add(parts)), ...); },
               std::tuple<Boid, Position, Velocity, Acceleration, Rotation, Scale, LocalToWorld>());
    baking.add(fish_look());
    baking.when_made([=](World& world, std::span<const Entity> school) { release(world, school, fish, given); });
    return {};
}

}  // namespace

void Plugin::build(App& app) {
    app.add_plugin(FlockPlugin{}).add_plugin(VisualPlugin{});
    add_fish_assets(app.world().singleton<Assets>());
    offer_settings(app.settings(), app.world().set_singleton(School{}), app.world().singleton<FlockSettings>());
    add_baker<Fish>(app, bake_fish);
}

std::string_view scene_text() {
    return
#include "boids.toml.inc"
        ;
}

void Setup::build(App& app) const {
    School school{count, init_speed};
    FlockSettings behaviour = flock;
    Settings own;
    offer_settings(own, school, behaviour);
    app.add_plugin(Plugin{});
    Scene::parse(scene_text(), "boids.toml")->add_to(app, {.seed = seed, .settings = own.values()}).require();
}

double crowding(const World& world) {
    const auto& flock = world.singleton<FlockSettings>();
    const double reach = flock.neighbor_distance / flock.wall_scale;
    return static_cast<double>(world.query<Boid>().count()) * std::min(1.0, 4.0 / 3 * math::pi * reach * reach * reach);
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
