#include <shoal/render.hpp>

#include "whales/seabed.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

/// Exponential smoothing: the share of a gap that is closed in `seconds`, with the time constant `time`.
float eased(float seconds, float time) { return 1 - std::exp(-seconds / time); }

/// The camera system. It follows the player's whale from behind, or watches the bots' hunt from the side.
class CameraRig {
public:
    void update(World& world) {
        const Time& time = world.singleton<const Time>();
        const double now = time.elapsed() - double{world.singleton<const Frame>().lag * time.dt};
        const double passed = now - std::exchange(then_, now);
        const Round& round = world.singleton<const Round>();
        const bool cut = std::exchange(round_, round.number) != round.number || passed < -0.1 || passed > 1;
        const float seconds = cut ? INFINITY : std::max(static_cast<float>(passed), 0.0F);

        const ShownWhale own = own_whale(world);
        if (own.whale && own.whale->played) {
            follow(own, seconds);
        } else {
            watch(world, own.place, static_cast<float>(std::fmod(now / 25, 2 * double{math::pi})), seconds);
        }

        auto& camera = world.singleton<Camera>();
        vec3 eye = target_ - math::direction_of(yaw_, pitch_) * distance_;
        eye.y = std::clamp(eye.y, bed_height(chart(eye)) + 3, -2.2F);
        camera.look(eye, target_);
        camera.nearest = 0.3F;
        camera.furthest = 400;
    }

private:
    void follow(const ShownWhale& own, float seconds) {
        const Whale& whale = *own.whale;
        // In a turn the camera looks into the curve, where the net is.
        aim({own.place.x, std::min(own.place.y + 2.2F, -1.5F), own.place.z}, whale.yaw - 0.9F * whale.bank,
            0.45F * whale.pitch - 0.17F, whale.lunging() ? 19 : 17, seconds, 0.08F);
    }

    void watch(const World& world, vec3 whale, float yaw, float seconds) {
        const Swarm* const prey = target_school(world, whale);
        vec3 middle = prey ? prey->center : whale;
        const float apart = glm::distance(whale, middle);
        middle += (whale - middle) * std::min(0.4F, 7 / (apart + 1));
        aim(middle, yaw, 0.22F, std::min(15 + 1.1F * apart, 27.0F), seconds, 1.2F);
    }

    void aim(vec3 target, float yaw, float pitch, float distance, float seconds, float trail) {
        target_ = glm::mix(target_, target, eased(seconds, trail));
        yaw_ = wrapped(yaw_ + wrapped(yaw - yaw_) * eased(seconds, 0.45F));
        pitch_ = glm::mix(pitch_, pitch, eased(seconds, 0.6F));
        distance_ = glm::mix(distance_, distance, eased(seconds, 0.5F));
    }

    /// The simulated time of the last frame, in seconds.
    double then_ = -10;
    std::uint32_t round_ = 0;
    vec3 target_{0};
    /// The direction in which the camera looks, in radians.
    float yaw_ = 0;
    float pitch_ = 0;
    float distance_ = 0;
};

}  // namespace

void add_camera(App& app) {
    app.world().set_singleton(Camera{.field_of_view = 0.95F, .control = CameraControl::none});
    app.add_system("whales.camera", CameraRig()).in(groups::presentation);
}

}  // namespace whales
