#pragma once

#include "physics/broad_phase/broad_phase.hpp"
#include "physics/vehicles/vehicle_table.hpp"

namespace shoal::detail {

/// Computes the *sleep hash* of a resting body, which it keeps in `BodyMemory::slumber`. Nothing reports what has been
/// edited, since systems, the debugger and a rollback all just write components. Instead a sleeping body wakes when its
/// hash no longer fits.
///
/// The upper 24 bits hash the body, its joints, its wheels and those on it, and the scenery within the contact margin,
/// and are never all zero. The lower 8 count its contacts.
struct SleepHasher {
    const World& world;
    const ColliderIndex& index;
    const SolverBodies& bodies;
    const JointTable& joints;
    const VehicleTable& vehicles;
    const BroadPhase& broad;

    std::uint32_t hash_of(std::uint32_t slot, std::uint32_t contact_count) const;
};

}  // namespace shoal::detail
