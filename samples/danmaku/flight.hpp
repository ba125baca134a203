#pragma once

#include <shoal/simd.hpp>

#include "danmaku/state.hpp"

namespace danmaku {

/// What one tick does to every bullet of a kind.
struct BulletMotion {
    /// The complex number that multiplies a velocity: it holds both the curve and the surge.
    vec2 spin{1, 0};
    /// A bullet that is further than this from the middle, in x or y, is out of sight.
    vec2 bounds{0};
    int now = 0;

    static BulletMotion of(const BulletKind& kind, vec2 field, int now);

    /// Flies one bullet, and returns whether that has ended it. This is what the kernel must match, bit for bit.
    template <class Vector>
    bool fly(Vector& position, Vector& velocity, int expiry) const {
        const float x = velocity.x * spin.x - velocity.y * spin.y;
        const float y = velocity.y * spin.x + velocity.x * spin.y;
        position.x += (velocity.x = x) * tick_seconds;
        position.y += (velocity.y = y) * tick_seconds;
        return expiry <= now || std::abs(position.x) > bounds.x || std::abs(position.y) > bounds.y;
    }
};

/// Bullets of one kind, in arrays of one length.
struct BulletColumns {
    std::span<shoal::Position> positions;
    std::span<shoal::Velocity> velocities;
    std::span<const Expiry> expiries;
};

/// Runs `BulletMotion::fly` for every bullet with SIMD, in one pass over memory. `ended` is called with the row of each
/// bullet that has ended, in order.
void fly(shoal::SimdTarget simd, const BulletMotion& motion, const BulletColumns& columns,
         shoal::FunctionRef<void(std::size_t row)> ended);

}  // namespace danmaku
