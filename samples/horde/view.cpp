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
    world.query<const Effect, const Fading>().each([&](const Effect& effect, const Fading& fading) {
        if (effect.kind != EffectKind::blast || fading.age > 0.4F) return;
        const float strength = (0.4F - fading.age) * 3 / (6 + glm::distance(effect.place, camera.target));
        camera.offset += strength * vec3(math::sin(61 * fading.age), math::cos(47 * fading.age), 0);
    });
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

/// The flash is a local object, so that it stays on the muzzle between ticks, and shows once however often its tick
/// runs.
void flash_muzzles(EventReader<Gunshot>& shots, LocalObjects& locals) {
    const Look glow{
        .model = "sphere", .color = {1, 0.75F, 0.3F, 1}, .shader = "horde.glow", .blend = Blend::add, .lit = false};
    const Events<Gunshot> all = shots.read();
    // A screenshot's only frame gets the events of the whole run.
    for (const Gunshot& shot : all.last(std::min<std::size_t>(all.size(), max_players)))
        locals.spawn(glow, LocalAnchor{shot.rifle}, Position{muzzle}, Scale{vec3(0.45F)}, LocalLifetime{0.05F});
}

void draw_overlays(World& world, Canvas& canvas) {
    draw_particles(world, canvas);
    draw_hud(world, canvas);
}

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    world.set_singleton(Camera{.distance = 4.6F,
                               .field_of_view = 1.05F,
                               .control = CameraControl::follow,
                               .trail = 0.02F,
                               .wall_layers = layer::scenery});
    world.set_singleton(Environment{.above = {0.22F, 0.3F, 0.52F},
                                    .horizon = {0.9F, 0.7F, 0.55F},
                                    .below = {0.4F, 0.36F, 0.34F},
                                    .ambient = {0.6F, 0.62F, 0.76F},
                                    .sun_color = {1.1F, 0.92F, 0.7F},
                                    .towards_sun = {-0.75F, 0.55F, 0.2F},
                                    .sun_size = 0.035F,
                                    .shadow_radius = 42,
                                    .fog_start = 25,
                                    .fog_depth = 130});
    add_controls(app);
    world.singleton<Input>().captures_mouse = is_played_by_hand(world);
    app.add_system("horde.camera", place_camera).in(groups::presentation).first().before("render.follow");
    app.add_system("horde.dress", dress_enemies).in(groups::presentation);
    app.add_plugin(LocalObjectsPlugin{});
    app.add_system("horde.flashes", flash_muzzles).in(groups::presentation);
    app.add_system("horde.overlays", draw_overlays).in(groups::presentation);
}

}  // namespace horde
