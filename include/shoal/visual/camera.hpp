#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/math/ray.hpp>

namespace shoal {

/// The camera controller: what moves the camera, beside your own systems.
enum class CameraControl : std::uint8_t {
    /// The user turns the camera round its target, and zooms.
    orbit,
    /// Third person: like `orbit`, while the target trails an entity and the camera swings in behind that entity.
    /// It stays out of the CameraWalls.
    follow,
    /// The user turns the camera on the spot, and flies.
    fly,
    /// Only your own systems move the camera.
    none
};
SHOAL_REFLECT_ENUM(CameraControl, orbit, follow, fly, none);

/// Singleton: where the picture is taken from. It looks at `target`, from `distance` away.
struct Camera {
    static constexpr bool shoal_transient = true;

    vec3 target{0};
    float distance = 10;
    /// The camera's direction from its target, in radians: yaw round +y, starting on the +z side, and pitch up from
    /// level.
    float yaw = 0.5F;
    float pitch = 0.3F;
    /// The vertical field of view (FOV), in radians.
    float field_of_view = 0.75F;
    /// Whether the projection is orthographic. Everything then has the size that it would have at the target.
    bool orthographic = false;
    /// The near and far clip planes, in units ahead of the eye. With 0 they are a hundredth of `distance` and a
    /// thousand times it; or for an orthographic camera, ten times `distance` on either side of the target.
    float nearest = 0;
    float furthest = 0;

    CameraControl control = CameraControl::orbit;
    /// For `CameraControl::follow`: the entity, the target's offset from it, the seconds by which the target trails,
    /// and the seconds that the camera takes to swing most of the way behind the entity. With a `swing` of 0 the camera
    /// keeps its yaw.
    Entity follows = {};
    vec3 offset{0};
    float trail = 0.1F;
    float swing = 0.6F;
    /// For `CameraControl::fly`: the speed in units a second.
    float speed = 10;
    /// For `CameraControl::follow`: how far the eye stays from walls, or 0 to pass through them; the layers of the
    /// colliders that are walls; and the seconds that the eye takes to get most of the way back after one.
    float clearance = 0.2F;
    std::uint32_t wall_layers = UINT32_MAX;
    float ease_out = 0.3F;
    /// How far from the target a wall lets the eye be, or 0 for no limit. The RenderPlugin sets it in each frame.
    float room = 0;
    /// Multiplies how far the mouse turns the camera, which at 1 is 0.006 radians a point. Aiming wants about a third.
    float sensitivity = 1;

    /// An orthographic camera for a game in x and y, which shows `height` units about `center`. Nothing moves it.
    static Camera flat(float height, vec2 center = vec2(0));

    /// Puts the eye at `from`, looking at `at`. It sets the target, the distance and both angles.
    void look(vec3 from, vec3 at);
    /// Sets the target and the distance so that a box fills the height of the picture. An empty box changes nothing.
    void fit(const Bounds& box);
    /// Adds to the yaw and the pitch. The pitch stops at looking straight up or down.
    void turn(float yaw_change, float pitch_change);
    /// Multiplies the distance, within 0.001 to 100,000,000.
    void zoom(float factor);

    /// How far the eye is from the target: the `distance`, unless a wall leaves less `room`.
    float eye_distance() const { return room > 0 && room < distance ? room : distance; }
    vec3 eye() const { return target + eye_distance() * axes()[2]; }
    /// Camera-relative steering: the level direction in the world for a stick whose y leads away from the camera and
    /// whose x leads to its right. It is no longer than 1, so two keys are no faster than one.
    vec3 steer(vec2 stick) const;
    /// The camera's right, up and back directions, as columns.
    mat3 axes() const;
    /// The distances of the near and far clip planes: `nearest` and `furthest`, with a 0 replaced by its default.
    vec2 depths() const;
    /// The view-projection matrix, from world space to OpenGL's clip space, for a picture `aspect` times as wide as it
    /// is high.
    mat4 world_to_clip(float aspect) const;
    /// The picking ray through a point of a picture of this size, from its top left corner: `ray(canvas.pointer(),
    /// canvas.size())`.
    Ray ray(vec2 point, vec2 size) const;
    /// World to screen: where a picture of this size shows a point of the world. The z is 0 or less for a point behind
    /// the eye, which is put on the side that it is on.
    vec3 project(vec3 point, vec2 size) const;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Camera, target, distance, yaw, pitch, field_of_view, orthographic, nearest, furthest, control, follows,
              offset, trail, swing, speed, clearance, wall_layers, ease_out, room, sensitivity);

}  // namespace shoal
