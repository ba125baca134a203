#pragma once

#include "physics/sleep/sleep_hash.hpp"
#include "physics/sleep/sleeping_contacts.hpp"

namespace shoal::detail {

/// Wakes the sleeping islands that something concerns, and visits no other.
///
/// A sleeper goes on sleeping while its sleep hash fits, its contacts hold, and no moving body touches it or is joined
/// to it. That follows from the world's state alone, so to check more sleepers than needed, as cold caches do, changes
/// nothing.
class Waker {
public:
    Waker(const SleepHasher& hasher, SolverBodies& bodies, BroadPhase& broad, SleepingContacts& sleeping)
        : hasher_(hasher), bodies_(bodies), broad_(broad), sleeping_(sleeping) {}

    /// Adds to `concerned` the settled sleepers near a `Proxy::solid_entry` that has come or gone.
    void find_sleepers_near(const BvhEntry& place, IndexSet& concerned) const;

    /// Makes the next `run` wake the island of an entity index, if that sleeps.
    void rouse(std::uint32_t index) { roused_.push_back(index); }

    /// Checks the hashes of the `concerned` sleepers, and the contacts of the `altered` entities, and wakes what fails
    /// and all that the moving bodies reach. Each of those has its bystanders found.
    void run(std::span<const std::uint32_t> concerned, std::span<const std::uint32_t> altered, Contacts& contacts,
             const BodyPreparer& preparer, JobSystem& jobs);

private:
    /// Adds the sleepers among `concerned` whose hash no longer fits, or whose motor runs, to `roused_`.
    void check_hashes(std::span<const std::uint32_t> concerned, const BodyPreparer& preparer, JobSystem& jobs);
    /// Calls `visit(index)` for a body and for its convex parts, under whose indices the graph lists its contacts.
    template <class F>
    void each_contact_end(std::uint32_t body, const F& visit) const {
        visit(body);
        for (const ColliderIndex::Part& part : hasher_.index.parts_of(body)) {
            if (hasher_.index.proxies().find(part.index)->shape.is_convex()) visit(part.index);
        }
    }
    /// Whether a collider of the active body with this slot may touch a sleeping one in this tick.
    bool reaches(const Proxy& own, std::uint32_t slot, const Proxy& sleeper) const;
    /// Adds the sleepers that the active bodies in `movers_` may touch, or are joined to, to `roused_`.
    void find_reached(JobSystem& jobs);
    /// Wakes the islands of `roused_`, whose bodies are then the `movers_`.
    void wake_islands(const BodyPreparer& preparer);

    SleepHasher hasher_;
    SolverBodies& bodies_;
    BroadPhase& broad_;
    SleepingContacts& sleeping_;
    /// The entity indices that are to wake, if they sleep.
    std::vector<std::uint32_t> roused_;
    /// The slots of the bodies whose hash is to be checked, and of those that have yet to look for sleepers in reach.
    std::vector<std::uint32_t> suspects_;
    std::vector<std::uint32_t> movers_;
    ParallelCollector<std::uint32_t> found_;
};

}  // namespace shoal::detail
