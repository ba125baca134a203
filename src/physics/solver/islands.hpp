#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/sleep/sleep_hash.hpp"
#include "physics/support/disjoint_sets.hpp"

namespace shoal::detail {

/// The islands of the awake bodies: the sets that contacts and joints connect. They are found only in a tick in which
/// one may fall asleep or need finer substeps.
class Islands {
public:
    /// Puts the islands to sleep whose bodies have all rested, and sets the `refinement` of the others' bodies.
    void update(SolverBodies& bodies, std::span<const ContactLink> links, std::span<const JointConstraint> joints,
                const SleepHasher& hasher, const PhysicsSettings& settings, JobSystem& jobs);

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

    void connect(SolverBodies& bodies, std::span<const ContactLink> links, std::span<const JointConstraint> joints);
    void put_to_sleep(SolverBodies& bodies, const SleepHasher& hasher, JobSystem& jobs);
    void refine(SolverBodies& bodies, int substeps);

    DisjointSets sets_;
    /// By the slot of each set's root.
    std::vector<Island> islands_;
    /// By slot: how many contacts the body has.
    std::vector<std::uint32_t> contact_counts_;
    /// The slots that fall asleep, and their sleep hashes.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> sleepers_;
};

}  // namespace shoal::detail
