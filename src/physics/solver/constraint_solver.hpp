#pragma once

#include "physics/solver/graph_colouring.hpp"

namespace shoal::detail {

/// The constraint solver: moves the bodies through a tick in substeps of sequential impulses, by Erin Catto's soft
/// step. SolverPass lists what a substep does; contact_solver.cpp and joint_solver.cpp have the arithmetic.
class ConstraintSolver {
public:
    /// Solves one tick. It leaves the result in the bodies' states, and the impulses in the contacts, links and joints.
    void solve(SolverBodies& bodies, std::span<Contact> contacts, std::span<ContactLink> links,
               const JointConstraints& joints, const PhysicsSettings& settings, const StepContext& context);

private:
    /// Runs one pass over all constraints: colour after colour, each on all threads.
    void run_pass(SolverPass pass, const SolverBodies& bodies, const ContactParameters& parameters,
                  const StepContext& context);

    ConstraintGraph graph_;
};

}  // namespace shoal::detail
