#pragma once

#include <shoal/physics/collision.hpp>

#include "physics/proxies.hpp"

namespace shoal::detail {

/// Two colliders that touch.
struct Touch {
    std::uint64_t key_a = 0;
    std::uint64_t key_b = 0;
    Collision collision;

    auto keys() const { return std::pair(key_a, key_b); }
};
SHOAL_DETAIL_DESCRIBE(Touch, key_a, key_b, collision);

struct TouchList {
    std::uint64_t sets = 0;
    std::vector<Touch> touches;
};
SHOAL_DETAIL_DESCRIBE(TouchList, sets, touches);

/// Singleton: what touched in the last tick, which tells an entry from a stay.
struct Touching {
    std::vector<TouchList> lists;

    /// Sends an event for each of these and each that has ended, and keeps them. It sorts `now`.
    void report(std::uint64_t sets, std::span<Touch> now, EventWriter<Collision>& events);
};
SHOAL_REFLECT(Touching, lists);

/// Whether two colliders overlap, or if one is swept, have in this tick.
std::optional<Touch> touch_between(const Proxy& a, const Proxy& b);

}  // namespace shoal::detail
