#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/joint_table.hpp"
#include "physics/solver/soft_constraint.hpp"
#include "physics/support/disjoint_sets.hpp"

namespace shoal::detail {

/// Keeps bounces from adding energy.
///
/// Newton's impact law may add some where there is friction, or where the solver has not converged, and that grows from
/// bounce to bounce. So an island's bounces are scaled back until it has no more energy than it began the tick with,
/// plus the work of gravity and forces. An island that a kinematic body or a motor drives has no such limit.
class BounceBudget {
public:
    /// Notes the velocities with which the bodies start the tick.
    void note_start(const SolverBodies& bodies) { copy_states(bodies, at_start_); }
    /// Notes the velocities after the last substep.
    void note_impact(const SolverBodies& bodies) { copy_states(bodies, at_impact_); }
    /// Scales back what the bodies of one refinement have gained since `note_impact`.
    void enforce(const SolverBodies& bodies, std::uint8_t refinement, std::span<const ContactLink> links,
                 std::span<const JointConstraint> joints, float substep);

private:
    /// With a share s of its bounces, an island has gained the energy `constant + linear * s + square * s * s`.
    struct Gain {
        double constant = 0;
        double linear = 0;
        double square = 0;
        bool is_driven = false;

        /// The largest share that gains nothing, or if there is none, the one that gains least.
        float share() const;
    };

    static void copy_states(const SolverBodies& bodies, UninitializedVector<BodyState>& copy);
    void add_body(const SolverBodies& bodies, std::uint32_t slot, float substep);

    UninitializedVector<BodyState> at_start_;
    UninitializedVector<BodyState> at_impact_;
    /// The slots of the bodies that have constraints, in the order of those, which fixes the order of the sums.
    IndexSet members_;
    DisjointSets sets_;
    /// By the slot of each set's root.
    std::vector<Gain> gains_;
};

}  // namespace shoal::detail
