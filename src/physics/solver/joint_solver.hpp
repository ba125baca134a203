#pragma once

#include "physics/solver/constraint_block.hpp"
#include "physics/solver/joint_table.hpp"

namespace shoal::detail {

/// The constraints of joints of one kind. Directions are in world space, as at the start of the tick.
struct alignas(64) JointBlock : ConstraintBlock {
    JointKind kind;
    /// Whether any lane has a motor, and whether any has limits.
    bool has_motor;
    bool has_limits;
    /// The offset from the first body's origin to the second's.
    Vectors apart;
    /// The accumulated impulse of the point constraint.
    Vectors push;

    // The rest is unset for ball joints. A weld is a hinge about any axis, whose angle is held at 0.

    /// The limits of the angle or the distance. One that is absent is `large_float` away.
    Scalars low;
    Scalars high;
    /// The accumulated impulses of the limits. Where the limits are equal, `at_low` serves both.
    Scalars at_low;
    Scalars at_high;

    // The rest is unset for distance joints too.

    /// The hinge's axis as each end has it, and a direction across it on the first.
    Vectors axis_a;
    Vectors axis_b;
    Vectors across;
    Scalars angle;
    Scalars motor_speed;
    /// The greatest impulse of the motor in one substep.
    Scalars motor_limit;
    /// The accumulated impulses: x and y align the axes, and z is the motor's.
    Vectors turning;
};

/// Sets up the constraints of blocks in which only `sources` and `kind` are set, and loads the impulses for the warm
/// start.
void prepare_joints(SimdTarget simd, std::span<JointBlock> blocks, const JointConstraint* joints, const World& world,
                    const SolverBodies& bodies, const SolverParameters& parameters);

/// Runs one pass of the joint solver over some blocks. It changes their impulses, and the states of their dynamic
/// bodies.
void solve_joints(SimdTarget simd, std::span<JointBlock> blocks, BodyState* states, SolverPass pass,
                  const SolverParameters& parameters);

/// Copies the blocks' impulses, and the angles that the hinges have reached, to the joints' memories.
void store_memories(std::span<const JointBlock> blocks, const JointConstraint* joints, const BodyState* states,
                    const SolverParameters& parameters);

/// The kernel of `prepare_joints`: gathers the masses of the bodies in the blocks' slots.
void gather_masses(SimdTarget simd, std::span<JointBlock> blocks, const SolverBodies& bodies);

}  // namespace shoal::detail
