#pragma once

#include "physics/solver/joint_constraints.hpp"
#include "physics/solver/soft_constraint.hpp"

namespace shoal::detail {

/// Runs one solver pass on a joint. It changes the impulses in the joint's memory, and the states of those of its ends
/// that are dynamic.
void solve_joint(const JointConstraint& constraint, const SolverBodies& bodies, SolverPass pass, float substep,
                 bool planar);

}  // namespace shoal::detail
