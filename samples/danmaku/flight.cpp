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

void fly_swarm(const Course& course, const Swarm& swarm, shoal::FunctionRef<void(std::size_t)> ended) {
    const hn::CappedTag<float, 16> d;
    const hn::RebindToSigned<decltype(d)> di;
    const auto cosine = hn::Set(d, course.spin.x);
    const auto sine = hn::Set(d, course.spin.y);
    const auto right = hn::Set(d, course.bounds.x);
    const auto top = hn::Set(d, course.bounds.y);
    const auto dt = hn::Set(d, tick_seconds);
    const auto next_tick = hn::Set(di, course.now + 1);
    const auto [positions, velocities, expiries] = swarm;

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
        if (course.fly(positions[row].value, velocities[row].value, expiries[row].tick)) ended(row);
    }
}

}  // namespace danmaku::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace danmaku {

HWY_EXPORT(fly_swarm);

namespace {

using namespace shoal;

void fly_bullets(Query<const BulletKind, Position, Velocity, const Expiry> bullets, const Game& game,
                 const SimdTarget& simd, EventWriter<Spent>& spent) {
    if (game.paused()) return;
    bullets.par_each_chunk([&](Chunk chunk, const BulletKind& kind, std::span<Position> positions,
                               std::span<Velocity> velocities, std::span<const Expiry> expiries) {
        // An id is seldom in the cache, so each is sent only when the next is found, and the kernel does not wait.
        const Entity* held = nullptr;
        fly(simd, Course::of(kind, game.field, game.clock), {positions, velocities, expiries}, [&](std::size_t row) {
            hwy::Prefetch(&chunk.entities[row]);
            if (held) spent.send({*held});
            held = &chunk.entities[row];
        });
        if (held) spent.send({*held});
    });
}

/// One call for all costs a stress run far less than a command for each.
class Sweeper {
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

Course Course::of(const BulletKind& kind, vec2 field, int now) {
    const float angle = math::radians(kind.curve);
    // Its glow reaches further than it does.
    return {vec2(math::cos(angle), math::sin(angle)) * (1 + kind.surge / 100), field + 3 * kind.radius, now};
}

void fly(SimdTarget simd, const Course& course, const Swarm& swarm, FunctionRef<void(std::size_t row)> ended) {
    SHOAL_SIMD_DISPATCH(simd, fly_swarm)(course, swarm, ended);
}

void add_flight(App& app) {
    if (!app.world().has_singleton<SimdTarget>()) app.world().set_singleton(SimdTarget());
    app.add_system("danmaku.flight", fly_bullets).in(group);
    app.add_system("danmaku.sweep", Sweeper()).in(group).last();
}

}  // namespace danmaku
#endif
