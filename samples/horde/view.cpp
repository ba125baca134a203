#include "view.hpp"

#include "enemies.hpp"
#include "view_parts.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The first value of enemy.glsl.
float breed_value(Breed breed, const Scale& scale) {
    // Each enemy has a size of its own, which its corpse keeps, so the low digits of that choose its colours.
    return static_cast<float>(breed) + 0.99F * glm::fract(scale.value.y * 997);
}

void dress_enemies(Query<const Enemy, const Scale, ShaderValues> enemies,
                   Query<const Corpse, const Scale, ShaderValues> corpses) {
    enemies.par_each([](const Enemy& enemy, const Scale& scale, ShaderValues& shader) {
        // A warlord is hit all the time, and would be nothing but white.
        const float flash = enemy.reeling / reeling_time * (enemy.breed == Breed::warlord ? 0.15F : 1);
        const float lunge = std::max(1 - 4 * std::abs(enemy.swing / swing_time - 0.65F), 0.0F);
        shader.values = {breed_value(enemy.breed, scale), flash, lunge, 0.95F * enemy.rising / rising_time};
    });
    corpses.each([](const Corpse& corpse, const Scale& scale, ShaderValues& shader) {
        shader.values = {breed_value(corpse.breed, scale), 0, -0.3F, 0};
    });
}

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    // Dusk: the sun only grazes the battlements, and the yard has its light from the torches.
    world.set_singleton(Environment{.above = {0.1F, 0.14F, 0.33F},
                                    .horizon = {0.72F, 0.43F, 0.36F},
                                    .below = {0.22F, 0.19F, 0.24F},
                                    .ambient = {0.4F, 0.43F, 0.58F},
                                    .sun_color = {1.05F, 0.62F, 0.36F},
                                    .towards_sun = {-0.8F, 0.24F, 0.5F},
                                    .sun_size = 0.035F,
                                    .shadow_radius = 48,
                                    .fog_start = 25,
                                    .fog_depth = 150});
    world.set_singleton(PostEffects{.exposure = 1.2F, .bloom = 0.4F});
    add_controls(app);
    add_cameras(app);
    app.add_system("horde.dress", dress_enemies).in(groups::presentation);
    add_particles(app);
    add_sounds(app);
    add_menus(app);
    app.add_system("horde.hud", draw_hud).in(groups::presentation);
}

}  // namespace horde
