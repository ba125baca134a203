#pragma once

#include <shoal/visual/camera.hpp>

#include <functional>
#include <optional>

namespace shoal {

class World;

/// Singleton: what a following camera stays out of (camera collision). In a program that links `shoal::physics` it
/// starts with the static and kinematic colliders. Replace `find` for walls of your own.
struct CameraWalls {
    static constexpr bool shoal_transient = true;

    /// Where a moving sphere meets a wall.
    struct Contact {
        /// How far the sphere has gone. If it starts in a wall, minus its depth there.
        float distance = 0;
        /// The unit normal, which leads out of the wall.
        vec3 normal{0};
    };
    /// A sphere cast against the walls, for up to `reach`.
    using Sweep = std::function<std::optional<Contact>(const Ray& ray, float radius, float reach)>;

    /// Called once a frame while the camera follows an entity. It returns that frame's sweep, or none for no walls, and
    /// must leave the simulation's state alone.
    std::function<Sweep(const World& world, const Camera& camera)> find = {};

    /// The walls of the modules that the program links.
    static CameraWalls linked();

    /// Moves the camera's `target` and sets its `room`, so that nothing lies between `anchor`, the target and the eye,
    /// and no wall cuts the near plane of a picture with this aspect. `seconds` is the time since the last call. The
    /// RenderPlugin does this for `CameraControl::follow`, with the followed entity's position as the anchor.
    void keep_out(Camera& camera, const World& world, vec3 anchor, float aspect, float seconds) const;
};

}  // namespace shoal
