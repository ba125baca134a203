#include "crowd/view.hpp"

#include <shoal/render.hpp>

#include "crowd/crowd.hpp"

namespace crowd {
namespace {

using namespace shoal;

constexpr Camera overview{.target = {0, 1, 0}, .distance = 17, .pitch = 0.24F};

/// The character that is nearest to a point.
Entity nearest_to(vec3 point, const Query<const Position, With<Wanderer>>& wanderers) {
    std::pair<float, Entity> best{INFINITY, {}};
    wanderers.each([&](Entity entity, const Position& position) {
        best = std::min(best, {glm::distance(position.value, point), entity});
    });
    return best.second;
}

void change_camera(Query<const Position, With<Wanderer>> wanderers, const Input& input, Camera& camera) {
    for (int press = 0; press < input.frame("crowd.camera").presses; ++press) {
        if (camera.control == CameraControl::orbit) {
            camera.control = CameraControl::follow;
            camera.follows = nearest_to(camera.target, wanderers);
            camera.offset = {0, 1.2F, 0};
            camera.distance = 6;
        } else if (camera.control == CameraControl::follow) {
            camera.control = CameraControl::fly;
        } else {
            camera = overview;
        }
    }
}

void keep_above_ground(Camera& camera) {
    constexpr float lowest = 0.3F;
    const float sunk = lowest - camera.eye().y;
    if (sunk <= 0) return;
    if (camera.control == CameraControl::fly) {
        camera.target.y += sunk;
    } else {
        camera.pitch = math::asin((lowest - camera.target.y) / camera.distance);
    }
}

void print_counts(const World& world, Canvas& canvas) {
    const Stats stats = measure(world);
    canvas.print(std::to_string(stats.idle) + " idle, " + std::to_string(stats.walking) + " walking, " +
                 std::to_string(stats.running) + " running");
    const CameraControl control = world.singleton<Camera>().control;
    if (!world.singleton<Window>().on_screen()) return;
    canvas.text(control == CameraControl::orbit    ? "C: follow one of them"
                : control == CameraControl::follow ? "C: fly"
                                                   : "W A S D Q E: fly    Shift: hurry    C: back to the middle",
                canvas.size() - vec2(14), {.size = 22, .anchor = {1, 1}});
}

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    world.set_singleton(overview);
    const Environment day;
    world.set_singleton(Environment{.below = day.horizon,
                                    .towards_sun = {-0.55F, 0.62F, 0.55F},
                                    .shadow_radius = 36,
                                    .fog_start = 25,
                                    .fog_depth = 210});
    world.singleton<Input>().bind("crowd.camera", {"c", "pad y"}).require();
    app.add_system("crowd.camera", change_camera).in(groups::initialization);
    app.add_system("crowd.ground", keep_above_ground).in(groups::presentation);
    app.add_system("crowd.counts", print_counts).in(groups::presentation);
}

}  // namespace crowd
