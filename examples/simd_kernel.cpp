// A SIMD kernel over chunk spans. Highway compiles it for each instruction set, and one is chosen at run time.

#include <shoal/ecs.hpp>
#include <shoal/simd.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd_kernel.cpp"  // This file, as the include path finds it.
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace game::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// One entity in each lane, and Mul then Sub in place of a fused NegMulAdd: every width gives the same bits.
void cool(float* heat, const float* loss, std::size_t count, float dt) {
    const hn::CappedTag<float, 16> d;  // A chunk's arrays are aligned and padded to 16 floats, so there is no tail.
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
        const auto lost = hn::Mul(hn::Load(d, loss + i), hn::Set(d, dt));
        hn::Store(hn::Max(hn::Sub(hn::Load(d, heat + i), lost), hn::Zero(d)), d, heat + i);
    }
}

}  // namespace game::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace game {

HWY_EXPORT(cool);

struct Heat {
    float value;
};
SHOAL_REFLECT(Heat, value);

struct Loss {
    float value;
};

void cool_down(shoal::Query<Heat, const Loss> embers, const shoal::SimdTarget& simd) {
    embers.par_each_chunk([&](std::span<Heat> heat, std::span<const Loss> loss) {
        SHOAL_SIMD_DISPATCH(simd, cool)(&heat[0].value, &loss[0].value, heat.size(), 1.0F / 60);
    });
}

}  // namespace game

int main() {
    shoal::World expected;
    for (int i = 0; i < 5003; ++i) {
        expected.spawn(game::Heat{std::max(10 - static_cast<float>(i) * (1.0F / 60), 0.0F)});
    }

    for (const shoal::SimdTarget simd : shoal::SimdTarget::available()) {
        shoal::World world;
        world.set_singleton(simd);
        for (int i = 0; i < 5003; ++i) world.spawn(game::Heat{10}, game::Loss{static_cast<float>(i)});
        shoal::Schedule schedule(world);
        schedule.add("cool_down", game::cool_down);
        schedule.run();
        if (world.state_hash() != expected.state_hash()) return 1;
    }
}
#endif
