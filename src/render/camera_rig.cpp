#include "render/camera_rig.hpp"

#include <shoal/app/input.hpp>
#include <shoal/math.hpp>
#include <shoal/render/canvas.hpp>
#include <shoal/transform/components.hpp>
#include <shoal/visual/camera_walls.hpp>
#include <shoal/visual/smoothing.hpp>
#include <shoal/visual/viewports.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {
namespace {

constexpr float radians_per_second = 1.5F;
constexpr float radians_per_point = 0.006F;
constexpr float zoom_per_notch = 0.105F;
constexpr float hurry_factor = 4;
/// The longest time step of the camera, in seconds, so that one slow frame does not fling it.
constexpr float longest_step = 0.25F;

/// What the systems remember of one camera between frames.
struct CameraRig {
    /// The length of this frame, from `steer` until `follow` has used it. A picture outside the frame loop has none.
    std::optional<float> seconds;
    bool is_turned_by_hand = false;

    /// The followed entity, and the tick at which it was last seen.
    Entity followed;
    std::uint64_t tick = 0;
};

/// Singleton: the rig of the singleton Camera, and then that of each other.
struct CameraRigs {
    static constexpr bool shoal_transient = true;

    std::vector<CameraRig> rigs;

    /// Calls `visit(camera, rig, player, area)`.
    void each(Camera& main, Viewports& viewports, const auto& visit) {
        rigs.resize(1 + viewports.others.size());
        visit(main, rigs[0], viewports.main_player, viewports.main);
        for (std::size_t next = 1; Viewport & other : viewports.others)
            visit(other.camera, rigs[next++], other.player, other.area);
    }
};

void steer(const Input& input, const Frame& frame, Camera& camera, CameraRig& rig, int player) {
    const float seconds = std::min(static_cast<float>(frame.dt), longest_step);
    rig.seconds = seconds;
    if (camera.control == CameraControl::none) return;
    const auto amount = [&](std::string_view name, float per_second, float of_motion) {
        const Action action = input.frame(name, player);
        return action.value * per_second * seconds + action.motion * of_motion;
    };
    const float per_point = radians_per_point * camera.sensitivity;
    const float turn = amount("camera.turn", radians_per_second, -per_point);
    const float tilt = amount("camera.tilt", radians_per_second, -per_point);
    const float zoom = amount("camera.zoom", 1, zoom_per_notch);
    rig.is_turned_by_hand = turn != 0;

    if (camera.control != CameraControl::fly) {
        if (turn != 0 || tilt != 0) camera.turn(turn, tilt);
        if (zoom != 0) camera.zoom(std::exp(-zoom));
        return;
    }
    const vec3 eye = camera.eye();
    camera.turn(-amount("camera.turn", radians_per_second, per_point),
                -amount("camera.tilt", radians_per_second, per_point));
    camera.speed = std::clamp(camera.speed * std::exp(zoom), 1e-3F, 1e8F);
    const mat3 axes = camera.axes();
    const vec3 way = axes[0] * input.frame("camera.right", player).value -
                     axes[2] * input.frame("camera.forward", player).value +
                     vec3(0, input.frame("camera.up", player).value, 0);
    const float speed = camera.speed * (input.frame("camera.hurry", player).held() ? hurry_factor : 1);
    camera.target += eye - camera.eye() + way * speed * seconds;
}

/// Exponential smoothing: the share of a gap that is closed in `seconds`, with the time constant `time`.
float smoothing_factor(float seconds, float time) { return time > 0 ? 1 - std::exp(-seconds / time) : 1; }

void follow(const World& world, const Time& time, const CameraWalls& walls, vec2 size, Camera& camera, CameraRig& rig) {
    const std::optional<float> seconds = std::exchange(rig.seconds, std::nullopt);
    const std::optional<LocalToWorld> matrix =
        camera.control == CameraControl::follow ? shown_transform(world, camera.follows) : std::nullopt;
    if (!matrix || !std::isfinite(glm::length(matrix->value[3] + matrix->value[2]))) {
        rig.followed = {};
        camera.room = 0;
        return;
    }
    const bool is_new = std::exchange(rig.followed, camera.follows) != camera.follows;
    const std::uint64_t ticks = time.tick - std::exchange(rig.tick, time.tick);

    // A picture of a world that has run on unseen shows the camera where it would have got to.
    const float step = seconds.value_or(is_new || ticks > 0 ? INFINITY : 0);
    const vec3 place = matrix->value[3];
    camera.target = glm::mix(camera.target, place + camera.offset, is_new ? 1 : smoothing_factor(step, camera.trail));
    const vec3 ahead = matrix->value[2];
    if (camera.swing > 0 && !rig.is_turned_by_hand && (ahead.x != 0 || ahead.z != 0)) {
        const float gap = std::remainder(math::atan2(-ahead.x, -ahead.z) - camera.yaw, 2 * math::pi);
        camera.turn(gap * smoothing_factor(step, camera.swing), 0);
    }
    walls.keep_out(camera, world, place, size.x / std::max(size.y, 1.0F), is_new ? INFINITY : step);
}

void steer_all(const Input& input, const Frame& frame, Camera& main, Viewports& viewports, CameraRigs& rigs) {
    rigs.each(main, viewports, [&](Camera& camera, CameraRig& rig, int player, vec4 /*area*/) {
        steer(input, frame, camera, rig, player);
    });
}

void follow_all(const World& world, const Time& time, const CameraWalls& walls, const Canvas& canvas, Camera& main,
                Viewports& viewports, CameraRigs& rigs) {
    rigs.each(main, viewports, [&](Camera& camera, CameraRig& rig, int /*player*/, vec4 area) {
        follow(world, time, walls, canvas.size() * vec2(area.z, area.w), camera, rig);
    });
}

}  // namespace

void add_camera_rig(App& app) {
    auto& input = app.world().singleton<Input>();
    const auto bind_default = [&](std::string_view action, const std::vector<std::string>& controls) {
        if (!input.has(action)) input.bind(action, controls).require();
    };
    bind_default("camera.turn", {"right", "-left", "drag x", "pad right x"});
    bind_default("camera.tilt", {"up", "-down", "drag y", "pad right y"});
    bind_default("camera.zoom", {"equals", "-minus", "keypad plus", "-keypad minus", "wheel", "pad up", "-pad down"});
    bind_default("camera.forward", {"w", "-s", "pad left y"});
    bind_default("camera.right", {"d", "-a", "pad left x"});
    bind_default("camera.up", {"e", "-q", "pad right trigger", "-pad left trigger"});
    bind_default("camera.hurry", {"left shift", "pad left stick"});

    app.world().set_singleton(CameraRigs());
    if (!app.world().has_singleton<CameraWalls>()) app.world().set_singleton(CameraWalls::linked());
    app.add_system("render.steer", steer_all).in(groups::initialization).first().after("render.input");
    app.add_system("render.follow", follow_all).in(groups::presentation).first();
}

}  // namespace shoal::detail
