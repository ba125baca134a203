#pragma once

#include <shoal/physics/joint.hpp>

#include "physics/bodies.hpp"
#include "physics/softness.hpp"

namespace shoal::detail {

/// A Joint as the solver sees it for one tick, with both ends looked up.
struct Tether {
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
class Joints {
public:
    /// Reads the world's joints, and starts those that are new or have a new end.
    void gather(World& world, const Bodies& bodies, bool planar);

    /// Zeroes the impulses of joints that overflowed in the solver, which only absurd masses and forces cause.
    void forget_overflows() const;

    std::span<const Tether> all() const { return tethers_; }
    /// How many joints were left out for a wrong value.
    std::size_t refused_count() const { return refused_; }

    /// Whether a joint between two entities turns off their collisions with each other.
    bool keeps_apart(Entity a, Entity b) const {
        return !exempt_.empty() && std::ranges::binary_search(exempt_, pair_of(a.index, b.index));
    }

private:
    std::vector<Tether> tethers_;
    /// The sorted pairs of entity indices that a joint keeps from colliding.
    std::vector<BoxPair> exempt_;
    std::size_t refused_ = 0;
};

/// Runs one solver pass on a joint. It changes the impulses in the joint's memory, and the states of those of its ends
/// that are dynamic.
void sweep_joint(const Tether& tether, const Bodies& bodies, Sweep sweep, float substep, bool planar);

}  // namespace shoal::detail
