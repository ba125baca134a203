#pragma once

#include <shoal/visual/camera.hpp>

namespace shoal {

class World;

/// A camera that an artist has placed: it looks along its entity's -z. It does nothing until `look_through` gives its
/// view to the Camera. It is saved but not hashed.
struct CameraLens {
    static constexpr bool shoal_transient = true;

    /// The vertical field of view, in radians.
    float field_of_view = 0.75F;
    /// If it is over 0, the camera is orthographic, and shows this height.
    float height = 0;
    /// The near and far clip planes. With 0 they are as the Camera chooses.
    float nearest = 0;
    float furthest = 0;

    Status shoal_validate() const;
};
SHOAL_REFLECT(CameraLens, field_of_view, height, nearest, furthest);

/// Gives `camera` the place, the direction and the lens of an entity that has a CameraLens and a LocalToWorld. A Camera
/// stays level, so any roll is lost. Its `control` stays as it is. Call this in each frame to go along with the entity.
Status look_through(Camera& camera, const World& world, Entity entity);

}  // namespace shoal
