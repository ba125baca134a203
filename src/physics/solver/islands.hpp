#pragma once

#include "physics/broad_phase/broad_phase.hpp"
#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/joint_constraints.hpp"

namespace shoal::detail {

/// Puts islands of resting bodies to sleep, and wakes them. An island is a set of dynamic bodies that are connected by
/// contacts or joints.
///
/// Nothing reports a change, since systems, the debugger and a rollback all just write components. Instead a sleeping
/// body keeps in `BodyMemory::slumber` a *sleep hash* of itself and its support, and wakes when that no longer
/// fits. The upper 24 bits are known before the narrow phase, and the lower 8 count the body's contacts.
class Islands {
public:
    /// Wakes the bodies whose sleep hash has changed. Call it before the narrow phase, which skips pairs of sleeping
    /// bodies.
    void wake_disturbed(SolverBodies& bodies, const BroadPhase& broad, const JointConstraints& joints, JobSystem& jobs);

    /// Builds the islands by union-find, and puts each to sleep or wakes it as a whole. Call it after the narrow phase.
    void update_sleep(SolverBodies& bodies, std::span<const ContactLink> links, const JointConstraints& joints);

private:
    /// One body in the union-find forest of the islands.
    struct Node {
        std::uint32_t parent;
        /// How many contacts the body has.
        std::uint32_t contacts;
        /// At an island's root: whether any body of the island is not ready to sleep.
        bool stays_awake;
    };

    std::uint32_t find_root(std::uint32_t slot);

    /// By body slot: the hash of the body and what holds it. Set only for bodies that are ready to sleep.
    std::vector<std::uint64_t> hashes_;
    std::vector<Node> nodes_;
};

}  // namespace shoal::detail
