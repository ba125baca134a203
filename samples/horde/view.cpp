#include "view.hpp"

#include "enemies.hpp"
#include "figures.hpp"
#include "horde.hpp"
#include "layout.hpp"
#include "players.hpp"
#include "view_parts.hpp"

namespace horde {
namespace {

using namespace shoal;

/// Keeps the camera over the shoulder of the own seat's player, who is another entity in each game, and starts by
/// looking at the gate.
void place_camera(World& world, Camera& camera, Input& input) {
    const bool is_by_hand = input.captures_mouse = is_played_by_hand(world);
    const Entity player = player_in(world, own_seat(world));
    if (std::exchange(camera.follows, player) != player) {
        camera.yaw = math::pi;
        camera.pitch = 0.27F;
    }
    camera.sensitivity = world.singleton<const ControlSource>().sensitivity;
    camera.swing = is_by_hand ? 0 : 0.8F;
    camera.pitch = std::clamp(camera.pitch, -0.6F, 1.2F);
    camera.offset = up * 1.15F + camera.axes()[0] * 0.65F;

    // A blast nearby shakes it.
    for (const EventUpdate<Effect>& blast : world.singleton<const Blasts>().recent) {
        const float age = seconds_since(blast.event.tick, world.singleton<const Time>());
        const float strength =
            std::max(Blasts::seconds - age, 0.0F) * 3 / (6 + glm::distance(blast.event.place, camera.target));
        camera.offset += strength * vec3(math::sin(61 * age), math::cos(47 * age), 0);
    }
}

/// The first value of enemy.glsl.
float breed_value(Breed breed, const Scale& scale) {
    // Each enemy has a size of its own, which its corpse keeps, so the low digits of that choose its colours.
    return static_cast<float>(breed) + 0.99F * glm::fract(scale.value.y * 997);
}

void dress_enemies(Query<const Enemy, const Scale, ShaderValues> enemies,
                   Query<const Corpse, const Scale, ShaderValues> corpses) {
    enemies.par_each([](const Enemy& enemy, const Scale& scale, ShaderValues& shader) {
        const float lunge = std::max(1 - 4 * std::abs(enemy.swing / swing_time - 0.65F), 0.0F);
        shader.values = {breed_value(enemy.breed, scale), enemy.reeling / reeling_time, lunge,
                         0.95F * enemy.rising / rising_time};
    });
    corpses.each([](const Corpse& corpse, const Scale& scale, ShaderValues& shader) {
        shader.values = {breed_value(corpse.breed, scale), 0, -0.3F, 0};
    });
}

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    world.set_singleton(Camera{.distance = 4.6F,
                               .field_of_view = 1.05F,
                               .control = CameraControl::follow,
                               .trail = 0.02F,
                               .wall_layers = layer::scenery});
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
    world.singleton<Input>().captures_mouse = is_played_by_hand(world);
    app.add_system("horde.camera", place_camera).in(groups::presentation).first().before("render.follow");
    app.add_system("horde.dress", dress_enemies).in(groups::presentation);
    add_particles(app);
    add_sounds(app);
    app.add_system("horde.hud", draw_hud).in(groups::presentation);
}

}  // namespace horde
