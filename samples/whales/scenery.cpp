#include <shoal/render.hpp>

#include "whales/creatures.hpp"
#include "whales/patch.hpp"
#include "whales/seabed.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr float surface_size = 320;
constexpr int surface_steps = 40;

/// A mesh of particle quads for a shader to place. Each has three random numbers as its position, and the first few
/// have no alpha.
Mesh squares(int count, int without_alpha) {
    Mesh mesh;
    Random random(3);
    for (int i = 0; i < count; ++i) {
        const vec3 seed = random.in_box(vec3(0), vec3(1));
        add_patch(mesh, {1, 1}, [&](float u, float v) {
            return Vertex{.position = seed, .alpha = i < without_alpha ? 0.0F : 1.0F, .uv = {u, v}};
        });
    }
    return mesh;
}

void add_weed(Mesh& mesh, vec2 root, Random& random) {
    const float height = random.uniform(2, 6.5F);
    const vec2 across = way_of(random.uniform(0, math::pi));
    const vec3 color = glm::mix(vec3(0.25F, 0.5F, 0.15F), vec3(0.6F, 0.55F, 0.15F), random.uniform());
    for (const bool flipped : {false, true}) {
        add_patch(
            mesh, {1, 3},
            [&](float u, float v) {
                const vec2 place = root + across * ((u - 0.5F) * 0.7F * math::sin(0.5F + 2.6F * v) + 0.5F * v * v);
                return Vertex{
                    .position = {place.x, bed_height(root) - 0.4F + height * v, place.y}, .color = color, .uv = {0, v}};
            },
            flipped);
    }
}

Mesh bed_mesh() {
    Mesh mesh;
    add_patch(mesh, ivec2(tile_squares), [](float u, float v) {
        const vec2 place = (vec2(v, u) - 0.5F) * tile_size;
        const float height = bed_height(place);
        const vec3 sand = glm::mix(vec3(0.6F, 0.6F, 0.5F), vec3(0.95F, 0.86F, 0.66F),
                                   glm::smoothstep(-7.0F, -2.0F, height - highest_bed));
        return Vertex{.position = {place.x, height, place.y}, .color = sand};
    });
    Random random(4);
    for (int clump = 0; clump < 24; ++clump) {
        const vec2 middle = chart(random.in_box(vec3(-tile_size / 2), vec3(tile_size / 2)));
        for (int frond = 0; frond < 5; ++frond) add_weed(mesh, middle + 2.0F * chart(random.direction()), random);
    }
    return mesh;
}

Mesh rock_mesh() {
    Mesh mesh;
    add_patch(mesh, {12, 8}, [](float u, float v) {
        const vec2 level = way_of(2 * math::pi * u) * math::sin(math::pi * v);
        const vec3 out(level.x, -math::cos(math::pi * v), level.y);
        const float lumps = math::sin(4 * out.x + 1) * math::sin(5 * out.y) + math::sin(6 * out.z + 3 * out.x) / 2;
        return Vertex{.position = out * (0.48F + 0.06F * lumps),
                      .color = vec3(0.5F, 0.48F, 0.44F) * (1 + 0.15F * lumps)};
    });
    return mesh;
}

Mesh surface_mesh() {
    Mesh mesh;
    add_patch(mesh, ivec2(surface_steps),
              [](float u, float v) { return Vertex{.position = vec3(u - 0.5F, 0, v - 0.5F) * surface_size}; });
    return mesh;
}

void add_assets(Assets& assets) {
    assets.add("whales.whale", humpback_mesh(), Levels::none);
    assets.add("whales.herring", herring_mesh(true), {{herring_mesh(false), 22}});
    assets.add("whales.bed", bed_mesh(), Levels::none);
    assets.add("whales.rock", rock_mesh());
    assets.add("whales.surface", surface_mesh(), Levels::none);
    assets.add("whales.bubbles", squares(64, 3), Levels::none);
    assets.add("whales.motes", squares(500, 28), Levels::none);

    const std::string water =
#include "shaders/water.glsl.inc"
        ;
    const auto add_shader = [&](std::string_view name, const char* text) { assets.add(name, Shader{water + text}); };
    add_shader("whales.whale",
#include "shaders/whale.glsl.inc"
    );
    add_shader("whales.herring",
#include "shaders/herring.glsl.inc"
    );
    add_shader("whales.bed",
#include "shaders/bed.glsl.inc"
    );
    add_shader("whales.surface",
#include "shaders/surface.glsl.inc"
    );
    add_shader("whales.bubbles",
#include "shaders/bubbles.glsl.inc"
    );
    add_shader("whales.splash",
#include "shaders/splash.glsl.inc"
    );
    add_shader("whales.motes",
#include "shaders/motes.glsl.inc"
    );
}

/// Draws the surface and the motes, and darkens the water with the camera's depth.
void draw_water(const Camera& camera, const RenderStats& stats, Environment& environment, Canvas& canvas) {
    const vec3 eye = camera.eye();
    const vec3 light = glm::exp2(std::min(eye.y, 0.0F) * vec3(0.06F, 0.034F, 0.022F));
    environment.above = vec3(0.25F, 0.72F, 0.85F) * light;
    environment.horizon = vec3(0.04F, 0.42F, 0.6F) * light;
    environment.below = vec3(0.0F, 0.13F, 0.3F) * light;
    environment.fog_start = 10 - camera.distance;
    // Shadows tell how far apart things are.
    environment.shadow_radius = stats.tier == QualityTier::low ? 0 : 60;

    // The surface follows the camera by whole squares, so that its waves stay where they are.
    constexpr float square = surface_size / surface_steps;
    const LocalToWorld overhead = LocalToWorld::from(glm::round(eye / square) * vec3(square, 0, square));
    canvas.draw(
        {.model = "whales.surface", .shader = "whales.surface", .lit = false, .casts_shadow = false, .margin = 1},
        {&overhead, 1});
    canvas.draw({.model = "whales.motes", .shader = "whales.motes", .blend = Blend::add, .lit = false, .margin = 100},
                {&overhead, 1});
}

/// Sets each entity's ShaderValues to what the first lines of its shader describe.
void pose(Query<const Whale, ShaderValues> pod, Query<const Puff, const Position, ShaderValues> puffs,
          Query<const Splash, ShaderValues> splashes, const Time& time, const Frame& frame) {
    const float behind = frame.lag * time.dt;
    pod.each([&](const Whale& whale, ShaderValues& shown) {
        const float since = whale.since_lunge - behind;
        const float gape =
            glm::smoothstep(0.0F, 0.3F, since) * (1 - glm::smoothstep(-0.1F, 0.5F, since - Whale::lunge_seconds));
        const float throat =
            glm::smoothstep(0.1F, 0.9F, since) * (1 - glm::smoothstep(2.0F, Whale::lunge_interval, since));
        shown.values = {whale.stroke - 3.5F * behind, gape, whale.bank, throat};
    });
    puffs.each([&](Puff puff, const Position& position, ShaderValues& shown) {
        puff.age = std::max(puff.age - behind, 0.0F);
        shown.values = {puff.bottom(), puff.top(), puff.age, glm::fract(position.value.x) * 16};
    });
    splashes.each([&](const Splash& splash, ShaderValues& shown) {
        shown.values = {std::clamp((splash.age - behind) / Splash::seconds, 0.0F, 1.0F), splash.strength, 0, 0};
    });
}

}  // namespace

void add_scenery(App& app) {
    World& world = app.world();
    add_assets(world.singleton<Assets>());
    world.set_singleton(Environment{.ambient = {0.72F, 0.88F, 0.95F},
                                    .sun_color = {1, 1, 0.92F},
                                    .towards_sun = glm::normalize(vec3(0.25F, 1, 0.35F)),
                                    .sun_size = 0,
                                    .shadow_reach = 0,
                                    .fog_depth = 25});
    // Water scatters the light, so all that catches the sun glows.
    world.set_singleton(PostEffects{.tone_mapping = ToneMapping::none, .bloom = 0.8F, .bloom_threshold = 0.5F});
    app.add_system("whales.water", draw_water).in(groups::presentation);
    app.add_system("whales.pose", pose).in(groups::presentation);
}

}  // namespace whales
