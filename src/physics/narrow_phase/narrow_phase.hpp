#pragma once

#include "physics/broad_phase/broad_phase.hpp"
#include "physics/events/collision_events.hpp"
#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/joint_constraints.hpp"

namespace shoal::detail {

/// The narrow phase: turns the pairs of the broad phase into contacts for the solver, and touches for events.
class NarrowPhase {
public:
    /// Replaces the last tick's contacts with this tick's. A contact that persists keeps its impulses for the warm
    /// start.
    void update(const BroadPhase& broad, const SolverBodies& bodies, const JointConstraints& joints, Contacts& contacts,
                JobSystem& jobs);

    /// The link of each contact, in the order of the contacts.
    std::span<ContactLink> links() { return {links_.data(), links_.size()}; }
    /// The largest penetration depth of any contact.
    float deepest() const { return deepest_; }

    /// The pairs that touch and want events. Call it after the solver, whose impulses the touches report.
    std::span<Touch> touches(const BroadPhase& broad, const Contacts& contacts);

private:
    /// What one job has made of its batch of pairs.
    struct alignas(cache_line) BatchOutput {
        std::vector<Contact> contacts;
        std::vector<ContactLink> links;
        std::vector<Touch> touches;
        /// How many contacts the earlier batches have.
        std::size_t first = 0;
        float deepest = 0;
        /// Whether any contact of the batch wants events.
        bool events = false;
    };
    class BatchCollider;

    std::vector<BatchOutput> outputs_;
    std::size_t batches_ = 0;
    UninitializedVector<ContactLink> links_;
    std::vector<Touch> touches_;
    float deepest_ = 0;
};

}  // namespace shoal::detail
