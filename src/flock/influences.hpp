#pragma once

#include <shoal/ecs.hpp>
#include <shoal/flock/influences.hpp>
#include <shoal/transform/components.hpp>

#include <vector>

namespace shoal::detail {

/// A Predator, an Obstacle or a Lure, placed in the world.
struct Influence {
    enum class Law : std::uint8_t { fade, wall, pull };

    /// No boid outside this box feels it.
    vec3 low;
    vec3 high;
    Entity school;
    Entity except;

    Law law;
    vec3 center;
    mat3 axes;
    vec3 half;
    float radius;
    float reach;
    float weight;

    bool acts_on(Entity boids) const { return (!school || boids == school) && (!except || boids != except); }
};

using InfluenceSources =
    Query<AnyOf<Predator, Obstacle, Lure>, const Position, Optional<const Rotation>, Optional<const Parent>,
          Optional<const LocalToWorld>, Optional<const Predator>, Optional<const Obstacle>, Optional<const Lure>>;

/// Replaces what is in `influences`, in the order of the query. A wrong value fails a check.
void gather_influences(const InfluenceSources& sources, std::vector<Influence>& influences);

}  // namespace shoal::detail
