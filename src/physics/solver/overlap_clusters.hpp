#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/solver_bodies.hpp"
#include "physics/support/disjoint_sets.hpp"

namespace shoal::detail {

/// Bounds the speed at which bodies part that are deep in each other, however many they are.
///
/// If each contact pushed at `max_push_out_speed`, the speeds would add up along a chain. So the bodies that deep
/// contacts connect form a cluster, which expands evenly: a contact gets the share of that speed that the distance
/// between its bodies has of the cluster's width.
class OverlapClusters {
public:
    /// Sets the `push_out_speed` of the contacts between awake bodies that are deeper than `deep`.
    void share_speed(const SolverBodies& bodies, std::span<const Contact> contacts, std::span<ContactLink> links,
                     float deep);

private:
    struct Cluster {
        Bounds centers = empty_bounds;
        /// The greatest distance between the bodies of one contact, which counts the jitter of those in one place.
        float longest = 0;
        std::uint32_t bodies = 0;
    };

    std::vector<std::uint32_t> deep_contacts_;
    IndexSet members_;
    DisjointSets sets_;
    /// By the slot of each set's root.
    std::vector<Cluster> clusters_;
};

}  // namespace shoal::detail
