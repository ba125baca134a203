#include "physics/solver/overlap_clusters.hpp"

namespace shoal::detail {

void OverlapClusters::share_speed(const SolverBodies& bodies, std::span<const Contact> contacts,
                                  std::span<ContactLink> links, float deep) {
    deep_contacts_.clear();
    for (std::uint32_t i = 0; i < links.size(); ++i) {
        if (links[i].depth > deep && bodies[links[i].b].role == Role::awake) deep_contacts_.push_back(i);
    }
    if (deep_contacts_.size() < 2) return;

    sets_.reset(bodies.size());
    members_.clear();
    for (const std::uint32_t i : deep_contacts_) {
        sets_.unite(links[i].a, links[i].b);
        members_.insert(links[i].a);
        members_.insert(links[i].b);
    }
    for (const std::uint32_t slot : members_.items()) grow_to(clusters_, slot) = {};
    for (const std::uint32_t slot : members_.items()) {
        Cluster& cluster = clusters_[sets_.root_of(slot)];
        cluster.centers.include(bodies[slot].center);
        ++cluster.bodies;
    }
    for (const std::uint32_t i : deep_contacts_) {
        float& longest = clusters_[sets_.root_of(links[i].a)].longest;
        longest = std::max(longest, glm::length(contacts[i].apart));
    }
    for (const std::uint32_t i : deep_contacts_) {
        const Cluster& cluster = clusters_[sets_.root_of(links[i].a)];
        const float width = std::max({cluster.centers.size(), cluster.longest, 1e-20F});
        // No chain has more links than the cluster has bodies, so an even share is always safe.
        const float share = std::max(std::abs(glm::dot(contacts[i].apart, contacts[i].normal)) / width,
                                     1 / static_cast<float>(cluster.bodies - 1));
        links[i].push_out_speed = max_push_out_speed * share;
    }
}

}  // namespace shoal::detail
