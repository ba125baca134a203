#include "physics/tracking/frame_cache.hpp"

#include <shoal/physics/collider.hpp>

#include "physics/support/geometry.hpp"
#include "physics/support/value_or_default.hpp"

namespace shoal::detail {

void FrameCache::propagate(IndexSet& changed) {
    if (nodes_.empty()) return;
    for (std::size_t i = 0, reported = changed.size(); i < reported; ++i) {
        const std::uint32_t index = changed.items()[i];
        if (!tracker_.watches(index)) continue;
        const Node& node = nodes_.at(index);
        if (!world_.alive(node.entity)) {
            nodes_.erase(index);
            tracker_.unwatch(index);
            continue;
        }
        tracker_.watch(node.entity);
        if (!same_bits(node.local, poses_.local_frame(node.entity))) mark_stale(node.entity, changed);
    }
}

void FrameCache::mark_stale(Entity top, IndexSet& changed) {
    for (waiting_.assign(1, top); !waiting_.empty();) {
        const Entity entity = waiting_.back();
        waiting_.pop_back();
        if (std::exchange(nodes_.at(entity.index).is_stale, true)) continue;
        world_.each_child(entity, [&](Entity child) {
            const bool is_watched = tracker_.watches(child.index);
            if (is_watched) waiting_.push_back(child);
            if (is_watched || world_.has<Collider>(child)) changed.insert(child.index);
        });
    }
}

const WorldFrame& FrameCache::watch(Entity entity) {
    const Node* known = nullptr;
    for (waiting_.clear(); entity; entity = value_or_default(world_.try_get<Parent>(entity)).entity) {
        if (const Node& node = nodes_[entity.index]; !node.is_stale) {
            known = &node;
            break;
        }
        waiting_.push_back(entity);
    }
    for (; !waiting_.empty(); waiting_.pop_back()) {
        const Entity next = waiting_.back();
        const LocalFrame local = poses_.local_frame(next);
        known =
            &(nodes_[next.index] = {next, local, WorldFrame::of(next, local, known ? &known->frame : nullptr), false});
        tracker_.watch(next);
    }
    return known->frame;
}

}  // namespace shoal::detail
