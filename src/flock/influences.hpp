#pragma once

#include <shoal/ecs.hpp>
#include <shoal/flock/influences.hpp>
#include <shoal/math/bounds.hpp>
#include <shoal/transform/components.hpp>

#include <vector>

namespace shoal::detail {

/// A Predator, an Obstacle or a Lure, placed in world space.
struct Influence {
    /// How an influence's force falls off with distance: a Predator's is linear, an Obstacle's inverse, and a Lure's a
    /// constant pull.
    enum class Falloff : std::uint8_t { linear, inverse, constant_pull };

    /// No boid outside these bounds feels the influence.
    Bounds bounds;
    Entity school;
    Entity except;

    Falloff falloff;
    /// The influence's shape is a rounded box: every point within `radius` of the oriented box with this centre, `axes`
    /// and the half extents `half`.
    vec3 center;
    mat3 axes;
    vec3 half;
    float radius;
    float reach;
    float weight;

    /// Whether the influence acts on a school. `boids` is the entity that identifies that school.
    bool acts_on(Entity boids) const { return (!school || boids == school) && (!except || boids != except); }
};

using InfluenceSources =
    Query<AnyOf<Predator, Obstacle, Lure>, const Position, Optional<const Rotation>, Optional<const Parent>,
          Optional<const LocalToWorld>, Optional<const Predator>, Optional<const Obstacle>, Optional<const Lure>>;

/// Refills `influences` from the world, in the order of the query. A wrong value fails a check.
void gather_influences(const InfluenceSources& sources, std::vector<Influence>& influences);

}  // namespace shoal::detail
