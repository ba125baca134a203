#pragma once

#include <memory>

#include "boids/boids.hpp"

namespace bench {

/// One implementation of the boids sample.
class School {
public:
    virtual ~School() = default;

    /// A whole tick: steering, movement, rotation and LocalToWorld.
    virtual void tick() = 0;
    virtual double mean_neighbors() const = 0;
    virtual std::vector<shoal::vec3> velocities() const = 0;
};

/// The peer: a scalar uniform grid over EnTT, starting from the fish of `start`.
std::unique_ptr<School> make_entt_school(const shoal::World& start);

}  // namespace bench
