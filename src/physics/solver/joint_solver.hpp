#pragma once

#include "physics/solver/constraint_block.hpp"
#include "physics/solver/joint_table.hpp"

namespace shoal::detail {

/// The constraints of joints of one kind. Directions are in world space, as at the start of the tick. What the kind and
/// the `parts` do not need is unset.
///
/// Limits, motors and springs act on a joint's *coordinate*: an angle, a translation or a distance. A weld is a hinge
/// about any axis, whose angle is held at 0. A ball joint's limits act on its twist, and its motor and spring on all
/// three axes.
///
/// A wheel has the ground's normal as `axis_b` and its left as `across`, the impulse of its tyre as `push`, that of its
/// bump stop as `at_low`, and its brake as the motor's `limit`.
struct alignas(64) JointBlock : ConstraintBlock {
    JointKind kind;
    /// The parts that any lane has. In a lane that lacks one, it has no effect.
    JointParts parts;
    /// The offset from the first body's origin to the second's.
    Vectors apart;
    /// The accumulated impulse that holds the anchors together. A slider has x along `across`, and y across both.
    Vectors push;

    /// The joint's axis as each end has it, and a direction across it.
    Vectors axis_a;
    Vectors axis_b;
    Vectors across;
    /// A hinge's angle, a ball joint's twist, or the length of a wheel's suspension.
    Scalars coordinate;
    /// The accumulated angular impulse that aligns a hinge's axes (x and y), keeps a slider's ends from turning, or is
    /// that of a ball joint's motor.
    Vectors turning;

    struct Limits {
        /// A limit that is absent is `large_float` away.
        Scalars low;
        Scalars high;
        /// The accumulated impulses. Where the limits are equal, `at_low` serves both.
        Scalars at_low;
        Scalars at_high;
    } limits;

    struct Cone {
        /// Of the cone's half angle. A lane without a cone has a cosine of -2.
        Scalars sine;
        Scalars cosine;
        Scalars impulse;
    } cone;

    struct Motor {
        /// The speed to drive at, or a servo's top speed.
        Scalars speed;
        /// The greatest impulse in one substep.
        Scalars limit;
        Scalars impulse;
        /// The speed at which a servo corrects each unit of a small error, in 1/s. It is 0 for another motor.
        Scalars servo_rate;
    } motor;

    /// The target of the coordinate.
    Scalars target;
    /// For a ball joint or a slider: how far the first end has turned past its target, as a rotation vector.
    Vectors excess_turn;
    /// The inverse of the mass that a spring or a servo has to move. A ball joint has a symmetric matrix, laid out as
    /// the inertia of a Side, and the other kinds only `diagonal.x`.
    struct Mobility {
        Vectors diagonal;
        Vectors off_diagonal;
    } mobility;

    struct Spring {
        /// The stiffness over the damping, in 1/s.
        Scalars rate;
        /// Times the mobility, the speed that each unit of impulse lets through. It is 0 without a spring.
        Scalars softness;
        /// `rate` times the error at the start of the substep. Here and below, only a ball joint has y and z.
        Vectors bias;
        Vectors impulse;
    } spring;

    struct Tyre {
        /// The engine's impulse in one substep.
        Scalars drive;
        Scalars friction;
    } tyre;

    /// The sums of the linear and of the angular impulses of all substeps so far.
    Vectors linear_load;
    Vectors angular_load;
};

/// Sets up the constraints of blocks in which only `sources` and `kind` are set, and loads the impulses for the warm
/// start.
void prepare_joints(SimdTarget simd, std::span<JointBlock> blocks, const JointConstraint* joints, const World& world,
                    const SolverBodies& bodies, const SolverParameters& parameters);

/// Runs one pass of the joint solver over some blocks. It changes their impulses, and the states of their dynamic
/// bodies.
void solve_joints(SimdTarget simd, std::span<JointBlock> blocks, BodyState* states, SolverPass pass,
                  const SolverParameters& parameters);

/// Copies the blocks' impulses and the angles that they have reached to the joints' memories, and their loads to the
/// constraints.
void store_memories(std::span<const JointBlock> blocks, JointConstraint* joints, const BodyState* states,
                    const SolverParameters& parameters);

/// What `prepare_joints` and `store_memories` do for a block of wheels.
void pack_wheels(JointBlock& block, const JointConstraint* joints, const SolverBodies& bodies,
                 const SolverParameters& parameters);
void unpack_wheels(const JointBlock& block, const JointConstraint* joints, const BodyState* states,
                   const SolverParameters& parameters);

/// The kernel of `prepare_joints`: gathers the masses of the bodies in the blocks' slots.
void gather_masses(SimdTarget simd, std::span<JointBlock> blocks, const SolverBodies& bodies);

}  // namespace shoal::detail
