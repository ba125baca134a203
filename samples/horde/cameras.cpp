#include "horde.hpp"
#include "layout.hpp"
#include "players.hpp"
#include "view_parts.hpp"

namespace horde {
namespace {

using namespace shoal;

const Camera over_the_shoulder{.distance = 4.6F,
                               .field_of_view = 1.05F,
                               .control = CameraControl::follow,
                               .trail = 0.02F,
                               .wall_layers = layer::scenery};

/// Two players sit side by side. Of three, the last has the whole lower half.
vec4 area_of(int index, int count) {
    if (count <= 2) return vec4(index, 0, 1, count) / static_cast<float>(count);
    return vec4(index % 2, index >= 2 ? 1 : 0, count == 3 && index == 2 ? 2 : 1, 1) / 2.0F;
}

/// A seat's player is another entity in each game, and the camera then starts by looking at the gate.
void follow_seat(const World& world, Camera& camera, std::uint32_t seat) {
    const Entity player = player_in(world, seat);
    if (std::exchange(camera.follows, player) != player) {
        camera.yaw = math::pi;
        camera.pitch = 0.27F;
    }
    camera.sensitivity = world.singleton<Profile>().sensitivity;
    camera.swing = is_played_by_hand(world) ? 0 : 0.8F;
    camera.pitch = std::clamp(camera.pitch, -0.6F, 1.2F);
    camera.offset = up * 1.15F + camera.axes()[0] * 0.65F;

    // A blast nearby shakes it.
    for (const EventUpdate<Effect>& blast : world.singleton<Blasts>().recent) {
        const float age = seconds_since(blast.event.tick, world.singleton<Time>());
        const float strength =
            std::max(Blasts::seconds - age, 0.0F) * 3 / (6 + glm::distance(blast.event.place, camera.target));
        camera.offset += strength * vec3(math::sin(61 * age), math::cos(47 * age), 0);
    }
}

void place_cameras(const World& world, Camera& first, Viewports& viewports, Input& input) {
    input.captures_mouse = is_played_by_hand(world);
    const int count =
        world.singleton<ControlSource>().is_at_title ? 1 : std::max(world.singleton<LocalPlayers>().count, 1);
    viewports.main = area_of(0, count);
    viewports.main_player = count > 1 ? 0 : Input::anyone;
    viewports.others.resize(count - 1, {over_the_shoulder});
    follow_seat(world, first, own_seat(world));
    for (int index = 1; Viewport & other : viewports.others) {
        other.area = area_of(index, count);
        other.player = index;
        follow_seat(world, other.camera, own_seat(world) + index++);
    }
}

}  // namespace

std::vector<SeatView> seat_views(const World& world) {
    const auto& viewports = world.singleton<Viewports>();
    std::vector<SeatView> views{{own_seat(world), 0, world.singleton<Camera>(), viewports.main}};
    for (const Viewport& other : viewports.others)
        views.push_back({own_seat(world) + other.player, other.player, other.camera, other.area});
    return views;
}

void add_cameras(App& app) {
    app.world().set_singleton(over_the_shoulder);
    app.add_system("horde.camera", place_cameras).in(groups::presentation).first().before("render.follow");
}

}  // namespace horde
