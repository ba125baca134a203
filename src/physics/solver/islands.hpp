#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/sleep/sleep_hash.hpp"
#include "physics/support/disjoint_sets.hpp"

namespace shoal::detail {

/// The islands of the awake bodies: the sets that contacts and joints connect. They are found only in a tick in which
/// one may fall asleep or need finer substeps.
class Islands {
public:
    /// Before the solver: finds the islands whose bodies have all rested, and sets the `refinement` of each body.
    void update(SolverBodies& bodies, std::span<const ContactLink> links, std::span<const JointConstraint> joints,
                const SleepHasher& hasher, const PhysicsSettings& settings, JobSystem& jobs);
    /// After the solver: puts those islands to sleep where they were, unless this tick has moved one of their bodies.
    /// It may have lost its support a moment ago, which the sleep hash would never tell.
    void put_to_sleep(SolverBodies& bodies);

private:
    /// What a set of bodies adds up to.
    struct Island {
        bool stays_awake = false;
        std::uint32_t bodies = 0;
        std::uint32_t constraints = 0;
        /// The inverse of the greatest mass.
        float least_inverse_mass = large_float;
        /// How many times stiffer than usual the neediest body wants its constraints.
        float demand = 0;
    };

    /// A body that is about to fall asleep.
    struct Sleeper {
        std::uint32_t slot;
        std::uint32_t hash;
        /// Its velocity before the solver, and what a tick of free fall would add to that.
        vec3 velocity;
        vec3 fall;
    };

    void connect(SolverBodies& bodies, std::span<const ContactLink> links, std::span<const JointConstraint> joints);
    void find_sleepers(const SolverBodies& bodies, const SleepHasher& hasher, int substeps, JobSystem& jobs);
    void refine(SolverBodies& bodies, int substeps);

    DisjointSets sets_;
    /// By the slot of each set's root.
    std::vector<Island> islands_;
    /// By slot: how many contacts the body has.
    std::vector<std::uint32_t> contact_counts_;
    std::vector<Sleeper> sleepers_;
};

}  // namespace shoal::detail
