#include "physics/broad_phase.hpp"

namespace shoal::detail {

void BroadPhase::update(const Bodies& bodies, const Ambience& ambience) {
    constexpr TreeBox absent{{}, 0, 0};
    chunks_.update(ambience, true);
    const std::size_t room = chunks_.row_count();
    sized(slots_, room);
    sized(actors_, room);
    // The static entries of the last tick stay, so that a change to them can be seen.
    const std::size_t added = room - std::min(room, scenery_.size());
    std::fill_n(scenery_.extend(added), added, absent);
    std::atomic<bool> scenery_changed = false;
    refused_ = 0;
    proxies_.update(chunks_, ambience, [&](std::size_t number, Proxy& proxy) {
        slots_[number] = bodies.slot_of(proxy.entity);
        const Mover& mover = bodies[slots_[number]];
        TreeBox box = absent;
        if (proxy.collider && mover.role != Mover::Role::refused) {
            // A body's Velocity says where it is going, which after a bounce is not where it came from.
            if (mover.body && proxy.collider->swept) proxy.travel = mover.body->memory.moved;
            box = {proxy.bounds(), proxy.collider->layers, proxy.collider->mask};
            if (mover.body)
                box.box = box.box.swept(mover.travel).padded(mover.sway + (mover.dynamic() ? contact_margin : 0));
        } else {
            ++refused_;
        }
        const bool acts = box.layers != 0 && (mover.dynamic() || wants_events(*proxy.collider));
        actors_[number] = acts ? box : absent;
        if (acts) box = absent;
        if (scenery_[number] == box) return;
        scenery_[number] = box;
        scenery_changed.store(true, std::memory_order_relaxed);
    });
    for (const TreeBox& gone : scenery_.all().subspan(proxies_.size())) {
        if (gone.layers != 0) scenery_changed = true;
    }
    scenery_.shorten(scenery_.size() - proxies_.size());

    actor_tree_.build(actors_.all().first(proxies_.size()), ambience.jobs, ambience.simd);
    if (scenery_changed) scenery_tree_.build(scenery_.all(), ambience.jobs, ambience.simd);
    pairs_ = harvest_.gather([&] {
        actor_tree_.find_pairs(actor_tree_, ambience.jobs, harvest_);
        actor_tree_.find_pairs(scenery_tree_, ambience.jobs, harvest_);
    });
    radix_sort(pairs_, spare_, ambience.jobs, std::identity());
}

}  // namespace shoal::detail
