#include "physics/broad_phase/broad_phase.hpp"

namespace shoal::detail {

void BroadPhase::update(const SolverBodies& bodies, const StepContext& context) {
    constexpr BvhEntry absent{empty_bounds, 0, 0};
    chunks_.update(context, true);
    const std::size_t room = chunks_.row_count();
    resize_uninitialized(slots_, room);
    resize_uninitialized(dynamic_entries_, room);
    // The static entries of the last tick stay, so that a change to them can be seen.
    const std::size_t added = room - std::min(room, static_entries_.size());
    std::fill_n(static_entries_.extend(added), added, absent);
    std::atomic<bool> static_changed = false;
    invalid_ = 0;
    proxies_.update(chunks_, context, [&](std::size_t id, Proxy& proxy) {
        slots_[id] = bodies.slot_of(proxy.entity);
        const SolverBody& solver_body = bodies[slots_[id]];
        BvhEntry box = absent;
        if (proxy.collider && solver_body.role != SolverBody::Role::invalid) {
            // A body's Velocity says where it is going, which after a bounce is not where it came from.
            if (solver_body.body && proxy.collider->swept) proxy.travel = solver_body.body->memory.moved;
            box = {proxy.bounds(), proxy.collider->layers, proxy.collider->mask};
            if (solver_body.body)
                box.box = box.box.swept(solver_body.travel)
                              .padded(solver_body.spin_travel + (solver_body.dynamic() ? contact_margin : 0));
        } else {
            ++invalid_;
        }
        const bool in_dynamic_tree = box.layers != 0 && (solver_body.dynamic() || wants_events(*proxy.collider));
        dynamic_entries_[id] = in_dynamic_tree ? box : absent;
        if (in_dynamic_tree) box = absent;
        if (static_entries_[id] == box) return;
        static_entries_[id] = box;
        static_changed.store(true, std::memory_order_relaxed);
    });
    for (const BvhEntry& gone : static_entries_.all().subspan(proxies_.size())) {
        if (gone.layers != 0) static_changed = true;
    }
    static_entries_.shorten(static_entries_.size() - proxies_.size());

    dynamic_tree_.build(dynamic_entries_.all().first(proxies_.size()), context.jobs, context.simd);
    if (static_changed) static_tree_.build(static_entries_.all(), context.jobs, context.simd);
    pairs_ = collector_.gather([&] {
        dynamic_tree_.find_pairs(dynamic_tree_, context.jobs, collector_);
        dynamic_tree_.find_pairs(static_tree_, context.jobs, collector_);
    });
    radix_sort(pairs_, spare_, context.jobs, std::identity());
}

}  // namespace shoal::detail
