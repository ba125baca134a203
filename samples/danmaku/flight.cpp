#include "danmaku/flight.hpp"

#include <shoal/pool.hpp>

#include "danmaku/systems.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "danmaku/flight.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace danmaku::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void fly_columns(const BulletMotion& motion, const BulletColumns& columns,
                 shoal::FunctionRef<void(std::size_t)> ended) {
    const hn::CappedTag<float, 16> d;
    const hn::RebindToSigned<decltype(d)> di;
    const auto cosine = hn::Set(d, motion.spin.x);
    const auto sine = hn::Set(d, motion.spin.y);
    const auto right = hn::Set(d, motion.bounds.x);
    const auto top = hn::Set(d, motion.bounds.y);
    const auto dt = hn::Set(d, tick_seconds);
    const auto next_tick = hn::Set(di, motion.now + 1);
    const auto [positions, velocities, expiries] = columns;

    std::size_t row = 0;
    for (; row + hn::Lanes(d) <= positions.size(); row += hn::Lanes(d)) {
        hn::Vec<decltype(d)> x, y, z;
        hn::LoadInterleaved3(d, &velocities[row].value.x, x, y, z);
        const auto vx = hn::Sub(hn::Mul(x, cosine), hn::Mul(y, sine));
        const auto vy = hn::Add(hn::Mul(y, cosine), hn::Mul(x, sine));
        hn::StoreInterleaved3(vx, vy, z, d, &velocities[row].value.x);

        hn::LoadInterleaved3(d, &positions[row].value.x, x, y, z);
        x = hn::Add(x, hn::Mul(vx, dt));
        y = hn::Add(y, hn::Mul(vy, dt));
        hn::StoreInterleaved3(x, y, z, d, &positions[row].value.x);

        const auto expired = hn::RebindMask(d, hn::Lt(hn::LoadU(di, &expiries[row].tick), next_tick));
        const auto over = hn::Or(expired, hn::Or(hn::Gt(hn::Abs(x), right), hn::Gt(hn::Abs(y), top)));
        if (HWY_LIKELY(hn::AllFalse(d, over))) continue;
        std::uint8_t bits[8];
        hn::StoreMaskBits(d, over, bits);
        for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
            if (bits[lane / 8] >> lane % 8 & 1) ended(row + lane);
        }
    }
    for (; row < positions.size(); ++row) {
        if (motion.fly(positions[row].value, velocities[row].value, expiries[row].tick)) ended(row);
    }
}

}  // namespace danmaku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace danmaku {

HWY_EXPORT(fly_columns);

namespace {

using namespace shoal;

void fly_bullets(Query<const BulletKind, Position, Velocity, const Expiry> bullets, const Game& game,
                 const SimdTarget& simd, EventWriter<Spent>& spent) {
    if (game.paused()) return;
    bullets.par_each_chunk([&](Chunk chunk, const BulletKind& kind, std::span<Position> positions,
                               std::span<Velocity> velocities, std::span<const Expiry> expiries) {
        // An entity id is seldom in the cache, so it is prefetched, and sent only when the next bullet ends.
        const Entity* held = nullptr;
        fly(simd, BulletMotion::of(kind, game.field, game.clock), {positions, velocities, expiries},
            [&](std::size_t row) {
                hwy::Prefetch(&chunk.entities[row]);
                if (held) spent.send({*held});
                held = &chunk.entities[row];
            });
        if (held) spent.send({*held});
    });
}

/// A system that returns the spent bullets to their pools. One call for all is far cheaper than a command for each.
class RecycleSpent {
public:
    void update(EventReader<Spent>& spent, World& world) {
        bullets_.clear();
        for (const Spent& each : spent.read()) bullets_.push_back(each.bullet);
        give_back(world, bullets_);
    }

private:
    std::vector<Entity> bullets_;
};

}  // namespace

BulletMotion BulletMotion::of(const BulletKind& kind, vec2 field, int now) {
    const float angle = math::radians(kind.curve);
    // The bounds have a margin, since a bullet's glow reaches beyond its radius.
    return {vec2(math::cos(angle), math::sin(angle)) * (1 + kind.surge / 100), field + 3 * kind.radius, now};
}

void fly(SimdTarget simd, const BulletMotion& motion, const BulletColumns& columns,
         FunctionRef<void(std::size_t row)> ended) {
    SHOAL_SIMD_DISPATCH(simd, fly_columns)(motion, columns, ended);
}

void add_flight(App& app) {
    if (!app.world().has_singleton<SimdTarget>()) app.world().set_singleton(SimdTarget());
    app.add_system("danmaku.flight", fly_bullets).in(group);
    app.add_system("danmaku.sweep", RecycleSpent()).in(group).last();
}

}  // namespace danmaku
#endif
