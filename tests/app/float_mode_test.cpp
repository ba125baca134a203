#include <shoal/app.hpp>

#include "support/checks.hpp"
#include "support/host_float_mode.hpp"

namespace drag {

struct Speed {
    float value = 0;
    float rate = 0;
};
SHOAL_REFLECT(Speed, value, rate);

}  // namespace drag

namespace {

using namespace shoal;
using drag::Speed;
using support::HostFloatMode;

/// Speeds that round in every tick, and end up subnormal.
std::uint64_t dragged_hash(int threads) {
    App app({.threads = threads, .tick_rate = 59.94});
    World& world = app.world();
    app.settings().add("drag.rate", world.set_singleton(Speed()).rate, 0, 1, "");
    app.settings().set("drag.rate", "0.3").require();
    world.spawn_many<Speed>(20'000,
                            [](std::size_t i, Speed& speed) { speed.value = 1e-30F / static_cast<float>(i + 3); });
    app.add_system("drag", [](Query<Speed> all, const Speed& common, const Time& time) {
        all.par_each([&](Speed& speed) { speed.value *= common.rate + time.dt; });
    });
    for (int tick = 0; tick < 14; ++tick) app.tick();
    world.query<Speed>().each([](Speed& speed) { speed.rate = speed.value / 3; });
    return world.state_hash();
}

TEST(FloatMode, OfTheHostChangesNoBitAndIsGivenBack) {
    const std::uint64_t expected = dragged_hash(1);
    for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        for (const int threads : {1, 3}) {
            const auto usual = HostFloatMode::observe();
            const HostFloatMode mode(rounding, rounding == FE_TONEAREST || threads == 1);
            const auto own = HostFloatMode::observe();
            ASSERT_NE(own, usual);
            EXPECT_EQ(dragged_hash(threads), expected) << rounding << " " << threads;
            EXPECT_EQ(HostFloatMode::observe(), own);
        }
    }
}

TEST(FloatMode, IsTheDefaultInWhateverShoalCallsAndComesBackAfterAThrow) {
    const auto usual = HostFloatMode::observe();
    const HostFloatMode mode(FE_UPWARD, true);
    const auto own = HostFloatMode::observe();
    std::atomic<int> calls = 0;
    const auto check = [&] { calls += HostFloatMode::observe() == usual ? 1 : 0; };

    JobSystem jobs({.threads = 2});  // Its threads inherit the host's mode.
    World world(jobs);
    jobs.wait(jobs.schedule(check));
    jobs.wait(jobs.schedule_background(check));
    jobs.parallel_for(100, 1, [&](std::size_t /*begin*/, std::size_t /*end*/) { check(); });
    world.on_add<Speed>([&](Entity /*entity*/) { check(); });
    world.spawn(Speed());
    Commands commands(world);
    commands.call([&](World& /*same*/) { check(); });
    commands.apply();
    Schedule schedule(world);
    schedule.add("meddle", [] { std::fesetround(FE_DOWNWARD); });
    schedule.add("check", check).after("meddle");
    schedule.run();
    EXPECT_EQ(calls, 105);

    EXPECT_THROW(world.query<Speed>().each([](Speed& /*speed*/) { throw std::runtime_error("no"); }),
                 std::runtime_error);
    EXPECT_EQ(HostFloatMode::observe(), own);
}

}  // namespace
