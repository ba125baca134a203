#pragma once

#include "physics/shapes/world_shape.hpp"
#include "physics/step_context.hpp"

namespace shoal::detail {

class ColliderIndex;

/// What a body's colliders add up to, in the body's own space with its Scale.
struct BodyShape {
    /// Their mass properties. The mass is 0 unless one of them has a density.
    MassProperties solid;
    /// How far the convex ones reach from the centre of mass, and how far their cores do.
    float bounding_radius = 0;
    float core_radius = 0;
    /// A hash of their shapes and their places in the body.
    std::uint64_t hash = 0;
};

/// Reads the shapes of bodies. The results come from local poses alone, so they keep their bits while a body moves.
class BodyShapeReader {
public:
    BodyShapeReader(const World& world, const ColliderIndex& index, const StepContext& context)
        : world_(world), index_(index), context_(context) {}

    /// The shape of a body whose own collider is valid. Null stands for none. A kinematic body turns about its origin.
    /// The result is empty if the collider lacks its geometry.
    std::optional<BodyShape> read(Entity entity, const Collider* own, vec3 scale, bool is_kinematic) const;

private:
    const World& world_;
    const ColliderIndex& index_;
    const StepContext& context_;
};

}  // namespace shoal::detail
