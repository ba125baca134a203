#include <shoal/physics.hpp>

#include "enemies.hpp"
#include "horde.hpp"
#include "layout.hpp"
#include "players.hpp"
#include "view_parts.hpp"
#include "weapons.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The direction from the player's eyes to what lies under the crosshair. The camera looks over their shoulder, so its
/// own direction would miss.
vec3 aim_of(const World& world, const Camera& camera, vec3 position) {
    constexpr float least_distance = 1.5F;
    const Ray sight{camera.target, -camera.axes()[2]};
    const Hit wall = Space(world).cast_ray(sight, {.reach = rifle_range, .mask = layer::scenery | layer::prop});
    float distance = wall ? wall.distance : rifle_range;
    const auto enemies = world.singleton<EnemyIndex>().pierce(sight, distance);
    if (!enemies.empty()) distance = enemies.front().distance;
    const vec3 point = sight.origin + sight.direction * std::max(distance, least_distance);
    return math::normalize_or(point - eyes_of(position), sight.direction);
}

Intent read_keys(const World& world, const PlayerControls& controls) {
    const Entity player = player_in(world, controls.player);
    if (!player) return {};
    const auto& camera = world.singleton<Camera>();
    return {.move = flat(camera.steer({controls["horde.right"].value, controls["horde.ahead"].value})),
            .aim = aim_of(world, camera, world.get<Position>(player).value),
            .jump = controls["horde.jump"].held(),
            .fire = controls["horde.fire"].held(),
            .grenade = controls["horde.grenade"].held(),
            .use = controls["horde.use"].held(),
            .heal = controls["horde.heal"].held(),
            .restart = controls["horde.restart"].held()};
}

}  // namespace

bool is_played_by_hand(const World& world) {
    const auto& source = world.singleton<ControlSource>();
    return source.read && !source.autopilot && world.singleton<LocalPlayers>().count > 0;
}

void add_controls(App& app) {
    World& world = app.world();
    auto& input = world.singleton<Input>();
    input.bind("horde.right", {"d", "-a", "pad left x"}).require();
    input.bind("horde.ahead", {"w", "-s", "pad left y"}).require();
    input.bind("horde.jump", {"space", "pad a"}).require();
    input.bind("horde.fire", {"mouse left", "f", "pad right trigger"}).require();
    input.bind("horde.grenade", {"mouse right", "g", "pad left trigger"}).require();
    input.bind("horde.use", {"e", "pad x"}).require();
    input.bind("horde.heal", {"q", "pad y"}).require();
    input.bind("horde.restart", {"enter", "pad start"}).require();
    // An orbit moves the eye the way of the key. A shooter moves the crosshair that way, which is the opposite.
    input.bind("camera.turn", {"mouse x", "left", "-right", "-pad right x"}).require();
    input.bind("camera.tilt", {"mouse y", "down", "-up", "-pad right y"}).require();
    if (world.singleton<Window>().on_screen()) world.singleton<ControlSource>().read = read_keys;
}

}  // namespace horde
