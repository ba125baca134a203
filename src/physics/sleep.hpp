#pragma once

#include "physics/broad_phase.hpp"
#include "physics/contact.hpp"
#include "physics/joints.hpp"

namespace shoal::detail {

/// Puts islands of resting bodies to sleep, and wakes them. An island is a set of dynamic bodies that are connected by
/// contacts or joints.
///
/// Nothing reports a change, since systems, the debugger and a rollback all just write components. Instead a sleeping
/// body keeps a *sleep hash* of itself and of what holds it in `BodyMemory::slumber`, and wakes when that no longer
/// fits. The upper 24 bits are known before the narrow phase, and the lower 8 count the body's contacts.
class Sleep {
public:
    /// Wakes the bodies whose sleep hash has changed. Call it before the narrow phase, which skips pairs of sleeping
    /// bodies.
    void wake_disturbed(Bodies& bodies, const BroadPhase& broad, const Joints& joints, JobSystem& jobs);

    /// Builds the islands by union-find, and puts each to sleep or wakes it as a whole. Call it after the narrow phase.
    void settle_islands(Bodies& bodies, std::span<const ContactLink> links, const Joints& joints);

private:
    /// One body in the union-find forest of the islands.
    struct Islander {
        std::uint32_t leader;
        /// How many contacts the body has.
        std::uint32_t contacts;
        /// At an island's root: whether any body of the island is not ready to sleep.
        bool restless;
    };

    std::uint32_t leader_of(std::uint32_t slot);

    /// By body slot: the hash of the body and what holds it. Set only for bodies that are ready to sleep.
    std::vector<std::uint64_t> stamps_;
    std::vector<Islander> islanders_;
};

}  // namespace shoal::detail
