#pragma once

#include <shoal/physics/joint.hpp>

#include "physics/bodies.hpp"
#include "physics/softness.hpp"

namespace shoal::detail {

/// A Joint for one tick.
struct Tether {
    struct End {
        std::uint32_t slot;
        vec3 position;
        quat rotation;
    };

    std::uint64_t key;
    Joint* joint;
    End a;
    End b;

    bool is_driven() const {
        return joint->kind == JointKind::hinge && joint->motor_speed != 0 && joint->motor_torque > 0;
    }
};

/// The joints that have both their ends, in the order of their keys.
class Joints {
public:
    void gather(World& world, const Bodies& bodies, bool planar);

    /// After the solver. Only absurd masses and forces overflow, and the joint goes on without those impulses.
    void forget_overflows() const;

    std::span<const Tether> all() const { return tethers_; }
    std::size_t refused_count() const { return refused_; }

    /// Whether a joint keeps these two from colliding.
    bool keeps_apart(Entity a, Entity b) const {
        return !exempt_.empty() && std::ranges::binary_search(exempt_, pair_of(a.index, b.index));
    }

private:
    std::vector<Tether> tethers_;
    std::vector<BoxPair> exempt_;
    std::size_t refused_ = 0;
};

/// Does a joint's part of a sweep. It changes the joint's memory, and the motion of those of its ends that are dynamic.
void sweep_joint(const Tether& tether, const Bodies& bodies, Sweep sweep, float substep, bool planar);

}  // namespace shoal::detail
