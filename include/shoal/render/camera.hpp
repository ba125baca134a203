#pragma once

#include <shoal/math/vector.hpp>

namespace shoal {

/// Singleton: a camera that circles a point. Dragging or the arrow keys turn it; the wheel, + and - move it in and out.
struct OrbitCamera {
    static constexpr bool shoal_transient = true;

    vec3 target{0};
    float distance = 10;
    /// In radians: round +y, starting on the +z side, and up from level.
    float yaw = 0.5F;
    float pitch = 0.3F;
    /// From the bottom of the picture to its top, in radians.
    float field_of_view = 0.75F;

    /// Stops short of looking straight up or down.
    void turn(float yaw_change, float pitch_change);
    /// Multiplies the distance, within 0.001 to 100,000,000.
    void zoom(float factor);

    vec3 eye() const;
    /// From world space to OpenGL's clip space, for a picture `aspect` times as wide as it is high. It shows what is
    /// from a hundredth of `distance` away to a thousand times it.
    mat4 world_to_clip(float aspect) const;
};
SHOAL_REFLECT(OrbitCamera, target, distance, yaw, pitch, field_of_view);

}  // namespace shoal
