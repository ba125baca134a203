#pragma once

#include <shoal/physics/collision.hpp>

#include "physics/shapes/proxy.hpp"

namespace shoal::detail {

/// Two colliders that touch: their keys, and the event to send for them.
struct Touch {
    std::uint64_t key_a = 0;
    std::uint64_t key_b = 0;
    Collision collision;

    auto keys() const { return std::pair(key_a, key_b); }
};
SHOAL_DETAIL_DESCRIBE(Touch, key_a, key_b, collision);

/// The touches that one system found in its last run, in the order of their keys.
struct TouchList {
    /// The `Collision::sets` of that system's events.
    std::uint64_t sets = 0;
    std::vector<Touch> touches;
};
SHOAL_DETAIL_DESCRIBE(TouchList, sets, touches);

/// Singleton: which colliders touched in the last tick, which tells an `enter` event from a `stay`.
struct Touching {
    std::vector<TouchList> lists;

    /// Sends an `enter` or `stay` event for each touch in `now`, and an `exit` for each that has ended. It sorts `now`,
    /// and keeps a copy for the next tick. With `by_key`, the lower key decides which of a pair is `a`, and so a pair
    /// that has changed places is still the same.
    void report(std::uint64_t sets, bool by_key, std::span<Touch> now, EventWriter<Collision>& events);
};
SHOAL_REFLECT(Touching, lists);

/// A collider, and how far it has come in this tick if it is `swept`.
struct SweptProxy {
    const Proxy* proxy;
    vec3 travel;

    /// The bounds of all that the collider has touched in this tick.
    Bounds bounds() const { return proxy->bounds().swept(-travel); }
};

/// The touch of two colliders that overlap, or if one is swept, have overlapped at some time in this tick.
std::optional<Touch> touch_between(const SweptProxy& first, const SweptProxy& second);

}  // namespace shoal::detail
