#include "physics/touches.hpp"

#include "physics/cast.hpp"

namespace shoal::detail {

void Touching::report(std::uint64_t sets, std::span<Touch> now, EventWriter<Collision>& events) {
    auto list = std::ranges::find(lists, sets, &TouchList::sets);
    if (list == lists.end()) list = lists.insert(list, {sets, {}});
    std::vector<Touch>& before = list->touches;

    auto old = before.begin();
    const auto end_old = [&] {
        Collision ended = (old++)->collision;
        ended.phase = CollisionPhase::exit;
        ended.depth = ended.impulse = 0;
        events.send(ended);
    };
    std::ranges::sort(now, {}, &Touch::keys);
    for (Touch& touch : now) {
        while (old != before.end() && old->keys() < touch.keys()) end_old();
        Collision& collision = touch.collision;
        collision.sets = sets;
        collision.phase = CollisionPhase::enter;
        if (old != before.end() && old->keys() == touch.keys()) {
            // A newcomer may have the index, and so the key, of one that has died.
            if (old->collision.a == collision.a && old->collision.b == collision.b) {
                collision.phase = CollisionPhase::stay;
                ++old;
            } else {
                end_old();
            }
        }
        events.send(collision);
    }
    while (old != before.end()) end_old();

    if (now.size() > before.capacity()) before.reserve(std::max<std::size_t>(2 * now.size(), 64));
    before.assign(now.begin(), now.end());
}

std::optional<Touch> touch_between(const Proxy& a, const Proxy& b) {
    if (!a.collider || !b.collider || !(a.solid.is_convex() || b.solid.is_convex())) return std::nullopt;
    const bool a_probes = a.solid.is_convex() && (!b.solid.is_convex() || b.travel == vec3(0) || a.travel != vec3(0));
    const Proxy& probe = a_probes ? a : b;
    const Proxy& target = a_probes ? b : a;
    const std::optional<Hit> hit = touch_on(target.solid, probe.solid, probe.travel - target.travel);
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
