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

/// The number of the boon whose key is held, or 0.
std::uint8_t read_pick(const PlayerControls& controls) {
    return controls["horde.boon1"].held()   ? 1
           : controls["horde.boon2"].held() ? 2
           : controls["horde.boon3"].held() ? 3
                                            : 0;
}

}  // namespace

Intent read_keys(const World& world, const PlayerControls& controls) {
    const Entity player = player_in(world, controls.player);
    const std::vector<SeatView> views = seat_views(world);
    if (!player || controls.local_index >= std::ssize(views)) return {};
    const Camera& camera = views[controls.local_index].camera;
    return {.move = flat(camera.steer({controls["horde.right"].value, controls["horde.ahead"].value})),
            .aim = aim_of(world, camera, world.get<Position>(player).value),
            .jump = controls["horde.jump"].held(),
            .fire = controls["horde.fire"].held(),
            .grenade = controls["horde.grenade"].held(),
            .use = controls["horde.use"].held(),
            .heal = controls["horde.heal"].held(),
            .restart = world.singleton<Wishes>().restart,
            .swap = controls["horde.swap"].held() || controls["horde.swap"].motion != 0,
            .ready = world.singleton<Wishes>().ready,
            .pick = read_pick(controls)};
}

bool is_played_by_hand(const World& world) {
    return world.singleton<ControlSource>().is_by_hand() && world.singleton<LocalPlayers>().count > 0;
}

void add_controls(App& app) {
    World& world = app.world();
    auto& input = world.singleton<Input>();
    input.bind("horde.right", {"d", "-a", "pad left x"}).require();
    input.bind("horde.ahead", {"w", "-s", "pad left y"}).require();
    input.bind("horde.jump", {"space", "pad a"}).require();
    input.bind("horde.fire", {"mouse left", "f", "pad right trigger"}).require();
    input.bind("horde.grenade", {"mouse right", "g", "pad left trigger"}).require();
    input.bind("horde.swap", {"tab", "wheel", "pad right bumper"}).require();
    input.bind("horde.use", {"e", "pad x"}).require();
    input.bind("horde.heal", {"q", "pad y"}).require();
    input.bind("horde.boon1", {"1", "pad left"}).require();
    input.bind("horde.boon2", {"2", "pad up"}).require();
    input.bind("horde.boon3", {"3", "pad right"}).require();
    // An orbit moves the eye the way of the key. A shooter moves the crosshair that way, which is the opposite.
    input.bind("camera.turn", {"mouse x", "left", "-right", "-pad right x"}).require();
    input.bind("camera.tilt", {"mouse y", "down", "-up", "-pad right y"}).require();
    input.bind("camera.zoom", {}).require();
    world.set_singleton(Wishes());
    if (world.singleton<Window>().on_screen()) world.singleton<ControlSource>().read = read_keys;
}

std::vector<MenuControl> listed_controls() {
    return {{"Forward", "horde.ahead"},     {"Backward", "horde.ahead", -1}, {"Left", "horde.right", -1},
            {"Right", "horde.right"},       {"Fire", "horde.fire"},          {"Grenade", "horde.grenade"},
            {"Jump", "horde.jump"},         {"Next weapon", "horde.swap"},   {"Medkit", "horde.heal"},
            {"Door", "horde.use"},          {"First boon", "horde.boon1"},   {"Second boon", "horde.boon2"},
            {"Third boon", "horde.boon3"},  {"Look left", "camera.turn"},    {"Look right", "camera.turn", -1},
            {"Look up", "camera.tilt", -1}, {"Look down", "camera.tilt"}};
}

std::string prompt_for(const World& world, std::string_view action, int local_index) {
    const auto& input = world.singleton<Input>();
    return binding_text(input, {"", std::string(action)}, input.last_device(local_index), 1);
}

}  // namespace horde
