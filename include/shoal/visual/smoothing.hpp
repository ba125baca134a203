#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/transform/components.hpp>

#include <optional>

namespace shoal {

class World;

/// Singleton: how the corrections of `App::roll_back` are smoothed. An entity that a rollback has moved or turned is
/// drawn with a *visual error*, which puts it where it was and then fades. The RenderPlugin adds this singleton. A
/// world without it smooths nothing, and pays nothing.
struct CorrectionSmoothing {
    static constexpr bool shoal_transient = true;

    /// The simulated seconds in which a visual error fades, counted from the entity's last correction.
    float seconds = 0.1F;
    /// An entity whose visual error would be longer than this, or than its `Look::max_glide`, snaps to its true place.
    float max_distance = 4;

    Status shoal_validate() const;
};
SHOAL_REFLECT(CorrectionSmoothing, seconds, max_distance);

/// Where this frame's picture shows an entity: its LocalToWorld, interpolated between ticks and with its visual error.
/// The result is empty if the entity is dead or has no LocalToWorld. It is for presentation, such as a name over a
/// head, and any thread may ask. The world must have the VisualPlugin.
///
/// The first call makes the world remember the last two matrices of each entity. Until it has two, a tick or two later,
/// the answer is the entity's present matrix.
std::optional<LocalToWorld> shown_transform(const World& world, Entity entity);

}  // namespace shoal
