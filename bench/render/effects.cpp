#include <shoal/math.hpp>

#include <fmt/core.h>

#include "measure.hpp"
#include "render/effects/particle_renderer.hpp"

namespace bench {
namespace {

using namespace shoal;

constexpr int particle_count = 100'000;

/// A frame of a floor with pillars that fills the picture, under lights of a range of 1.5 that each reach the floor.
double frame_with_lights(int count, QualityTier tier, float roughness) {
    App app;
    app.add_plugin(RenderPlugin{*Window::open({.offscreen = true})});
    World& world = app.world();
    world.set_singleton(Quality{.tier = tier});
    const Camera& camera = world.set_singleton(Camera{.distance = 48, .pitch = 1});
    Random random(1);
    const auto on_the_floor = [&] {
        const Ray ray = camera.ray({random.uniform(0, 1280), random.uniform(0, 720)}, {1280, 720});
        return ray.origin - ray.direction * (ray.origin.y / ray.direction.y);
    };
    world.spawn(Look{.model = "plane", .roughness = roughness}, Scale{vec3(400)}, LocalToWorld{});
    for (int i = 0; i < 200; ++i)
        world.spawn(Look{.roughness = roughness}, Position{on_the_floor()}, Scale{{1, 4, 1}}, LocalToWorld{});
    for (int i = 0; i < count; ++i) {
        world.spawn(PointLight{random.in_box(vec3(0), vec3(1)), 2, 1.5F}, Position{on_the_floor() + vec3(0, 0.5F, 0)},
                    LocalToWorld{});
    }
    Times frames;
    for (int frame = 0; frame < 21; ++frame) {
        frames.measure([&] {
            app.frame(1.0 / 60);
            glFinish();
        });
    }
    SHOAL_REQUIRE(std::cmp_equal(world.singleton<RenderStats>().lights, count), "not all lights are in view");
    return frames.median();
}

void fall(Query<Position, Velocity> sparks, const Time& time) {
    sparks.par_each([&](Position& position, Velocity& velocity) {
        velocity.value.y -= 3 * time.dt;
        position.value += velocity.value * time.dt;
    });
}

/// The tick, the culling and the upload of sprites that only fly: none is born, dies or changes its colour.
double frame_of_entities() {
    App app({.threads = 1});
    app.add_plugin(VisualPlugin{});
    app.add_system("fall", fall);
    World& world = app.world();
    world.singleton<Assets>().add("dot", Texture{1, 1, {255, 255, 255, 255}}, SpriteSheet());
    Random random(1);
    for (int i = 0; i < particle_count; ++i)
        world.spawn(Look{.model = "dot", .blend = Blend::add}, Position{}, Velocity{random.direction()},
                    LocalToWorld{});
    Batching batching;
    Times frames;
    for (int frame = 0; frame < 120; ++frame) {
        frames.measure([&] {
            app.tick();
            batching.frame(world, {.distance = 40});
        });
    }
    return frames.median();
}

/// The tick, the births and the upload of 100 fountains.
double frame_of_particles(float lifetime) {
    App app({.threads = 1});
    app.add_plugin(VisualPlugin{});
    World& world = app.world();
    const ParticleEmitter fountain{
        .rate = particle_count / lifetime / 100, .lifetime = vec2(lifetime), .gravity = {0, -3, 0}};
    for (int i = 0; i < 100; ++i) world.spawn(fountain, LocalToWorld{});
    const Window context = *Window::open({.width = 16, .height = 16, .offscreen = true});
    Particles particles;
    detail::ParticleRenderer renderer;
    RenderStats stats;
    const auto frame = [&] {
        app.tick();
        particles.update(world, 0);
        renderer.upload(particles, stats = {});
    };
    for (int settling = 0; settling < 150; ++settling) frame();
    Times frames;
    for (int i = 0; i < 120; ++i) frames.measure(frame);
    SHOAL_REQUIRE(stats.particles > 99 * particle_count / 100, "there are only ", stats.particles, " particles");
    return frames.median();
}

}  // namespace

void measure_lights() {
    fmt::print("\nWhole frames of 1280 by 720, with 10 and with 500 small lights\n");
    for (const auto& [name, tier] :
         {std::pair{"low", QualityTier::low}, {"medium", QualityTier::medium}, {"high", QualityTier::high}}) {
        for (const float roughness : {1.0F, 0.5F}) {
            const double few = frame_with_lights(10, tier, roughness);
            const double many = frame_with_lights(500, tier, roughness);
            fmt::print("{:<6} {:<6} {:>6.1f} ms and {:>6.1f} ms: {:.2f}x\n", name, roughness < 1 ? "glossy" : "matte",
                       few, many, many / few);
        }
    }
}

void measure_particles() {
    const double entities = frame_of_entities();
    fmt::print("\nThe processor's work on one thread, up to the draws\n100,000 entities: {:.3f} ms\n", entities);
    for (const float lifetime : {2.0F, 0.5F}) {
        const double particles = frame_of_particles(lifetime);
        fmt::print("100,000 particles that live {} s: {:.3f} ms, {:.2f}x\n", lifetime, particles, particles / entities);
    }
}

}  // namespace bench
