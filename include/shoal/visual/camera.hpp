#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/ray.hpp>

namespace shoal {

/// What moves the camera, beside your own systems.
enum class CameraControl : std::uint8_t {
    /// The user turns it round its target, and zooms.
    orbit,
    /// The same, while the target trails an entity and the camera swings in behind that.
    follow,
    /// The user turns it on the spot, and flies.
    fly,
    none
};
SHOAL_REFLECT_ENUM(CameraControl, orbit, follow, fly, none);

/// Singleton: where the picture is taken from. It looks at `target`, from `distance` away.
struct Camera {
    static constexpr bool shoal_transient = true;

    vec3 target{0};
    float distance = 10;
    /// In radians: round +y, starting on the +z side, and up from level.
    float yaw = 0.5F;
    float pitch = 0.3F;
    /// From the bottom of the picture to its top, in radians.
    float field_of_view = 0.75F;
    /// Everything then has the size that it would have at the target.
    bool orthographic = false;
    /// What it shows, in units ahead of the eye. With 0, from a hundredth of `distance` to a thousand times it; or
    /// if it is orthographic, ten times it on either side of the target.
    float nearest = 0;
    float furthest = 0;

    CameraControl control = CameraControl::orbit;
    /// For `follow`: the entity, where the target lies from it, the seconds by which the target trails, and the seconds
    /// that the camera takes to swing most of the way behind it. With a `swing` of 0 it keeps its yaw.
    Entity follows = {};
    vec3 offset{0};
    float trail = 0.1F;
    float swing = 0.6F;
    /// For `fly`: in units a second.
    float speed = 10;

    /// An orthographic camera for a game in x and y, which shows `height` units about `center`. Nothing moves it.
    static Camera flat(float height, vec2 center = vec2(0));

    /// Sets the target, the distance and both angles.
    void look(vec3 from, vec3 at);
    /// Sets the target and the distance so that a box fills the height of the picture. An empty one changes nothing.
    void fit(const Bounds& box);
    /// Stops at looking straight up or down.
    void turn(float yaw_change, float pitch_change);
    /// Multiplies the distance, within 0.001 to 100,000,000.
    void zoom(float factor);

    vec3 eye() const { return target + distance * axes()[2]; }
    /// Its right, up and back.
    mat3 axes() const;
    /// `nearest` and `furthest`, with what 0 stands for.
    vec2 depths() const;
    /// From world space to OpenGL's clip space, for a picture `aspect` times as wide as it is high.
    mat4 world_to_clip(float aspect) const;
    /// Through a point of a picture of this size, from its top left corner: `ray(canvas.pointer(), canvas.size())`.
    Ray ray(vec2 point, vec2 size) const;
    /// Where such a picture shows a point of the world. The z is 0 or less for one behind the eye, which is put on the
    /// side that it is on.
    vec3 project(vec3 point, vec2 size) const;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Camera, target, distance, yaw, pitch, field_of_view, orthographic, nearest, furthest, control, follows,
              offset, trail, swing, speed);

}  // namespace shoal
