#pragma once

#include "physics/narrow_phase/narrow_phase.hpp"
#include "physics/sleep/sleeping_contacts.hpp"

namespace shoal::detail {

/// Collects the touches for the events of the step. The overlaps of colliders that nothing has disturbed are kept from
/// the last tick, so they cost only their events.
class StepTouches {
public:
    /// Replaces the overlaps of the awake and the disturbed colliders. Call it before any body falls asleep.
    void update_overlaps(BroadPhase& broad, const NarrowPhase& narrow, const SolverBodies& bodies,
                         const ColliderIndex& index, const IndexSet& disturbed, JobSystem& jobs);

    /// The overlaps, and the contacts that touch and want events. Call it after the solver, whose impulses they report.
    std::span<Touch> all(const Contacts& contacts, std::span<const ContactLink> links, const SleepingContacts& sleeping,
                         const ColliderIndex& index);

    /// How many of the overlaps have no awake body.
    std::size_t idle_count() const { return idle_count_; }

private:
    /// Adds the touch of a contact, or merges it into the last, since the pieces of one collider make one event.
    void add(const Contact& contact, float impulse, const ColliderIndex& index);

    std::vector<Touch> overlaps_;
    std::size_t idle_count_ = 0;
    std::vector<Touch> touches_;
    std::vector<const Contact*> resting_;
};

}  // namespace shoal::detail
