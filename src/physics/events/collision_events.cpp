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

/// The order of a touch's event: its keys, without the indices of entities that have a SortKey. So an entity that takes
/// over the SortKey of another enters after that has left, whatever their ids.
auto rank_of(const Touch& touch) {
    const auto rank = [](std::uint64_t key) { return key >> 32 == UINT32_MAX ? key : key >> 32; };
    return std::pair(rank(touch.key_a), rank(touch.key_b));
}

}  // namespace

void Touching::report(std::uint64_t sets, std::span<Touch> now, EventWriter<Collision>& events) {
    auto list = std::ranges::find(lists, sets, &TouchList::sets);
    if (list == lists.end()) list = lists.insert(list, {sets, {}});
    std::vector<Touch>& before = list->touches;

    std::ranges::sort(now, {}, &Touch::keys);
    assign_phases(before, now);

    auto old = before.begin();
    const auto end_old = [&] {
        Collision ended = (old++)->collision;
        ended.depth = ended.impulse = 0;
        if (ended.phase == CollisionPhase::exit) events.send(ended);
    };
    for (Touch& touch : now) {
        while (old != before.end() && rank_of(*old) <= rank_of(touch)) end_old();
        touch.collision.sets = sets;
        events.send(touch.collision);
    }
    while (old != before.end()) end_old();

    if (now.size() > before.capacity()) before.reserve(std::max<std::size_t>(2 * now.size(), 64));
    before.assign(now.begin(), now.end());
}

std::optional<Touch> touch_between(const Proxy& a, const Proxy& b) {
    if (!a.collider || !b.collider || !(a.shape.is_convex() || b.shape.is_convex())) return std::nullopt;
    const bool a_probes = a.shape.is_convex() && (!b.shape.is_convex() || b.travel == vec3(0) || a.travel != vec3(0));
    const Proxy& probe = a_probes ? a : b;
    const Proxy& target = a_probes ? b : a;
    const std::optional<Hit> hit = overlap_or_sweep(target.shape, probe.shape, probe.travel - target.travel);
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
