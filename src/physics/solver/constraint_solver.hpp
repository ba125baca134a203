#pragma once

#include "physics/solver/bounce_budget.hpp"
#include "physics/solver/graph_colouring.hpp"
#include "physics/solver/overlap_clusters.hpp"

namespace shoal::detail {

/// The constraint solver: moves the bodies through a tick in substeps of sequential impulses, by Erin Catto's soft
/// step. SolverPass lists what a substep does; contact_solver.cpp and joint_solver.cpp have the arithmetic.
///
/// The islands of each `refinement` are solved together, and apart from the others, with which they share only scenery.
class ConstraintSolver {
public:
    /// Solves one tick. It leaves the result in the bodies' states, and the impulses in the contacts, links and joints.
    void solve(const World& world, SolverBodies& bodies, std::span<Contact> contacts, std::span<ContactLink> links,
               std::span<JointConstraint> joints, const PhysicsSettings& settings, const StepContext& context);

private:
    /// Lists the bodies to move at one refinement, and fits their VelocityUpdate to its substeps.
    void choose_bodies(SolverBodies& bodies, std::uint8_t refinement);
    void run_substep(SolverBodies& bodies, const SolverParameters& parameters, const StepContext& context);
    /// Runs one pass over all constraints: colour after colour, each on all threads.
    void run_pass(SolverPass pass, const SolverBodies& bodies, const SolverParameters& parameters,
                  const StepContext& context);

    ConstraintGraph graph_;
    OverlapClusters clusters_;
    BounceBudget budget_;
    /// The slots of the bodies that are being moved.
    std::vector<std::uint32_t> moving_;
};

}  // namespace shoal::detail
