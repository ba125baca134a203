#pragma once

#include <shoal/physics/joint.hpp>

#include "physics/solver/solver_bodies.hpp"

namespace shoal::detail {

/// A Joint as the solver sees it for one tick, with both ends looked up.
struct JointConstraint {
    /// One end of the joint: its slot in SolverBodies, and its world pose at the start of the tick.
    struct End {
        std::uint32_t slot;
        vec3 position;
        quat rotation;
    };

    /// The sort key of the entity that has the Joint.
    std::uint64_t key;
    Joint* joint;
    End a;
    End b;

    /// Whether the joint's motor is turning it, which keeps its bodies awake.
    bool is_driven() const {
        return joint->kind == JointKind::hinge && joint->motor_speed != 0 && joint->motor_torque > 0;
    }
};

/// This tick's joints that have both their ends, in the order of their keys.
class JointConstraints {
public:
    /// Reads the world's joints, and starts those that are new or have a new end.
    void gather(World& world, const SolverBodies& bodies, bool planar);

    /// Zeroes the impulses of joints that overflowed in the solver, which only absurd masses and forces cause.
    void clear_overflows() const;

    std::span<const JointConstraint> all() const { return constraints_; }
    /// How many joints were left out for a wrong value.
    std::size_t invalid_count() const { return invalid_; }

    /// Whether a joint between two entities turns off their collisions with each other.
    bool disables_collision(Entity a, Entity b) const {
        return !non_colliding_.empty() && std::ranges::binary_search(non_colliding_, pair_of(a.index, b.index));
    }

private:
    std::vector<JointConstraint> constraints_;
    /// The sorted pairs of entity indices that a joint keeps from colliding.
    std::vector<IdPair> non_colliding_;
    std::size_t invalid_ = 0;
};

}  // namespace shoal::detail
