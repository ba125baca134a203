#pragma once

#include "physics/broad_phase.hpp"
#include "physics/contact.hpp"
#include "physics/joints.hpp"

namespace shoal::detail {

/// Puts islands of resting bodies to sleep, and wakes them.
///
/// Nothing tells it of a change, since systems, the debugger and a rollback all just write components. Instead a
/// sleeper keeps a hash of itself and of what holds it, and wakes when that no longer fits. The upper 24 bits are known
/// before the narrow phase, and the lower 8 count its contacts.
class Sleep {
public:
    /// Before the narrow phase, which skips pairs of sleepers.
    void wake_disturbed(Bodies& bodies, const BroadPhase& broad, const Joints& joints, JobSystem& jobs);

    /// After it. An island of bodies that touch or are joined sleeps, or is awake, as a whole.
    void settle_islands(Bodies& bodies, std::span<const ContactLink> links, const Joints& joints);

private:
    struct Islander {
        std::uint32_t leader;
        std::uint32_t contacts;
        bool restless;
    };

    std::uint32_t leader_of(std::uint32_t slot);

    /// By slot, for those that are drowsy.
    std::vector<std::uint64_t> stamps_;
    std::vector<Islander> islanders_;
};

}  // namespace shoal::detail
