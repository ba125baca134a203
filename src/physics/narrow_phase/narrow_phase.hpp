#pragma once

#include "physics/broad_phase/broad_phase.hpp"
#include "physics/narrow_phase/seams.hpp"

namespace shoal::detail {

/// The narrow phase: turns the pairs of the awake bodies into contacts for the solver, and touches for triggers.
class NarrowPhase {
public:
    /// Replaces the last tick's contacts with this tick's. A contact that persists keeps its impulses for the warm
    /// start.
    void update(const BroadPhase& broad, const SolverBodies& bodies, std::vector<Contact>& contacts, JobSystem& jobs);

    /// The link of each contact, in the order of the contacts.
    std::span<ContactLink> links() { return {links_.data(), links_.size()}; }
    /// For each of the broad phase's movers: how deep it is in scenery, plus how far that scenery moves in this tick.
    std::span<const float> scenery_depths() const { return scenery_depths_.all(); }
    /// The touches in which an awake body meets a trigger, or is one.
    std::span<const Touch> trigger_touches() const { return touches_; }

    std::size_t pair_count() const { return pair_count_; }
    /// The largest penetration depth of any contact.
    float deepest() const { return deepest_; }

private:
    /// A collider that a mover may touch.
    struct Partner {
        std::uint64_t key;
        const Proxy* proxy;
        /// The slot of the collider's body if that is active, and otherwise 0.
        std::uint32_t slot;
    };
    /// What one job has made of its batch of movers, and its scratch memory.
    struct alignas(cache_line) Batch {
        std::vector<Contact> contacts;
        std::vector<ContactLink> links;
        std::vector<Touch> touches;
        /// How many contacts the earlier batches have.
        std::size_t first = 0;
        std::size_t pair_count = 0;
        float deepest = 0;
        std::vector<Partner> partners;
        std::vector<SceneryContact> scenery;
        std::vector<SceneryContact*> scenery_order;
    };
    class BatchCollider;

    std::vector<Batch> batches_;
    UninitializedVector<ContactLink> links_;
    UninitializedVector<float> scenery_depths_;
    std::vector<Touch> touches_;
    std::size_t pair_count_ = 0;
    float deepest_ = 0;
};

}  // namespace shoal::detail
