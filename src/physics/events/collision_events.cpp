#include "physics/events/collision_events.hpp"

#include "physics/queries/shape_queries.hpp"

namespace shoal::detail {
namespace {

/// Marks the touches that are in both sorted lists as `stay`, the other old ones as `exit`, and the other new ones as
/// `enter`.
void assign_phases(std::span<Touch> before, std::span<Touch> now) {
    for (Touch& touch : before) touch.collision.phase = CollisionPhase::exit;
    for (Touch& touch : now) {
        touch.collision.phase = CollisionPhase::enter;
        while (!before.empty() && before.front().keys() < touch.keys()) before = before.subspan(1);
        if (before.empty() || before.front().keys() != touch.keys()) continue;
        // A new entity may have the index, and so the key, of one that has died.
        Collision& old = before.front().collision;
        if (old.a == touch.collision.a && old.b == touch.collision.b)
            old.phase = touch.collision.phase = CollisionPhase::stay;
    }
}

/// Finds the pairs that seem to exit and enter at once, because their keys have changed, and marks both as `stay`.
void follow_new_keys(std::span<Touch> before, std::span<Touch> now, bool by_key) {
    const auto entities = [by_key](const Collision* pair) {
        return by_key && pair->b < pair->a ? std::pair(pair->b, pair->a) : std::pair(pair->a, pair->b);
    };
    const auto is_new = [](const Touch& touch) { return touch.collision.phase == CollisionPhase::enter; };
    if (std::ranges::none_of(now, is_new)) return;
    Buffer<Collision*, 256> ended;
    const auto has_sort_key = [](const Touch& touch) { return std::min(touch.key_a, touch.key_b) >> 32 != UINT32_MAX; };
    if (std::ranges::none_of(before, has_sort_key) && std::ranges::none_of(now, has_sort_key)) return;
    for (Touch& touch : before) {
        if (touch.collision.phase == CollisionPhase::exit) ended.push_back(&touch.collision);
    }
    std::ranges::sort(ended, {}, entities);
    for (Touch& touch : now) {
        if (!is_new(touch)) continue;
        const auto old = std::ranges::lower_bound(ended, entities(&touch.collision), {}, entities);
        if (old != ended.end() && entities(*old) == entities(&touch.collision))
            (*old)->phase = touch.collision.phase = CollisionPhase::stay;
    }
}

/// The order of a touch's event: its keys, without the indices of entities that have a SortKey. So an entity that takes
/// over the SortKey of another enters after that has left, whatever their ids.
auto order_of(const Touch& touch) { return std::pair(rank_of(touch.key_a), rank_of(touch.key_b)); }

}  // namespace

void Touching::report(std::uint64_t sets, bool by_key, std::span<Touch> now, EventWriter<Collision>& events) {
    auto list = std::ranges::find(lists, sets, &TouchList::sets);
    if (list == lists.end()) list = lists.insert(list, {sets, {}});
    std::vector<Touch>& before = list->touches;

    std::ranges::sort(now, {}, &Touch::keys);
    assign_phases(before, now);
    follow_new_keys(before, now, by_key);

    auto old = before.begin();
    const auto end_old = [&] {
        Collision ended = (old++)->collision;
        ended.depth = ended.impulse = 0;
        if (ended.phase == CollisionPhase::exit) events.send(ended);
    };
    for (Touch& touch : now) {
        while (old != before.end() && order_of(*old) <= order_of(touch)) end_old();
        touch.collision.sets = sets;
        events.send(touch.collision);
    }
    while (old != before.end()) end_old();

    if (now.size() > before.capacity()) before.reserve(std::max<std::size_t>(2 * now.size(), 64));
    before.assign(now.begin(), now.end());
}

std::optional<Touch> touch_between(const SweptProxy& first, const SweptProxy& second) {
    const Proxy& a = *first.proxy;
    const Proxy& b = *second.proxy;
    if (!a.shape.is_convex() && !b.shape.is_convex()) return std::nullopt;
    const bool a_probes =
        a.shape.is_convex() && (!b.shape.is_convex() || second.travel == vec3(0) || first.travel != vec3(0));
    const SweptProxy& probe = a_probes ? first : second;
    const SweptProxy& target = a_probes ? second : first;
    const std::optional<Hit> hit =
        overlap_or_sweep(target.proxy->shape, probe.proxy->shape, probe.travel - target.travel);
    if (!hit) return std::nullopt;
    return Touch{a.key,
                 b.key,
                 {.a = a.entity,
                  .b = b.entity,
                  .point = hit->point + hit->normal * (hit->distance / 2),
                  .normal = a_probes ? -hit->normal : hit->normal,
                  .depth = 0 - hit->distance}};
}

}  // namespace shoal::detail
