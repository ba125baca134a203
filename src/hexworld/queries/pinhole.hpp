#pragma once

#include <shoal/hexworld/eye.hpp>

#include <shoal/math/trig.hpp>

namespace shoal::detail::hex {

/// The rays of one image: an EyeView's axes, scaled to its pixels. It needs the default floating-point mode.
class Pinhole {
public:
    Pinhole(const EyeView& view, int width, int height) : origin_(view.position), size_(width, height) {
        SHOAL_REQUIRE(width > 0 && height > 0, "an image has 1 or more pixels each way, not ", width, " by ", height);
        SHOAL_REQUIRE(view.fov > 0 && view.fov < math::pi, "EyeView::fov must be over 0 and under pi, not ", view.fov);
        SHOAL_REQUIRE(view.reach > 0 && view.reach <= max_block_reach, "EyeView::reach must be over 0 and up to ",
                      max_block_reach, ", not ", view.reach);
        const vec3 level(-math::sin(view.heading), 0, -math::cos(view.heading));
        const float pixel = 2 * math::sin(view.fov / 2) / math::cos(view.fov / 2) / static_cast<float>(height);
        ahead_ = level * math::cos(view.pitch) + vec3(0, math::sin(view.pitch), 0);
        right_ = vec3(-level.z, 0, level.x) * pixel;
        down_ = (level * math::sin(view.pitch) - vec3(0, math::cos(view.pitch), 0)) * pixel;
    }

    std::size_t pixels() const { return static_cast<std::size_t>(size_.x) * static_cast<std::size_t>(size_.y); }

    Ray ray(int x, int y) const {
        const vec2 from_middle = vec2(x, y) + 0.5F - vec2(size_) / 2.0F;
        return {origin_, glm::normalize(ahead_ + right_ * from_middle.x + down_ * from_middle.y)};
    }

private:
    vec3 origin_;
    ivec2 size_;
    vec3 ahead_;
    /// The steps from one pixel to the next, on the plane one metre ahead.
    vec3 right_;
    vec3 down_;
};

}  // namespace shoal::detail::hex
