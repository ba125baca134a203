#include "microworld/life.hpp"

#include "microworld/microworld.hpp"
#include "microworld/scenarios.hpp"
#include "support/checks.hpp"

namespace {

using namespace shoal;

class ClosedWorld : public testing::Test {
protected:
    void SetUp() override {
        if (support::sanitized) GTEST_SKIP() << "it takes thousands of ticks";
    }

    void open(const std::string& scenario) {
        app.add_plugin(microworld::Plugin{});
        app.world().singleton<microworld::Microworld>().scenario = scenario;
        ASSERT_TRUE(microworld::open(app));
    }

    const HexWorld& blocks() { return app.world().singleton<HexWorld>(); }
    const microworld::Beginning& beginning() { return app.world().singleton<microworld::Beginning>(); }

    App app;
};

TEST_F(ClosedWorld, TheLakeDriesThroughFogAndSaturatedAirToDryAir) {
    open("lake");
    enum Stage : std::uint8_t { water, fog, saturated, dry };
    std::vector<std::pair<ivec3, Stage>> lake;
    for (int i = 0; i < 48 * 48 * 16; ++i) {
        const ivec3 cell(i % 48, i / (48 * 48), i / 48 % 48);
        if (blocks().block(cell).kind() == BlockKind::water) lake.emplace_back(cell, water);
    }
    ASSERT_EQ(lake.size(), beginning().lake_blocks);

    // A block may slip back, when water flows in or an agent drinks, but it may not skip a stage.
    int skips = 0;
    for (int tick = 0; tick < 3600; ++tick) {
        app.tick();
        for (auto& [cell, stage] : lake) {
            const Block block = blocks().block(cell);
            const int holds = Nature::saturation(block);
            const bool is_air = block.kind() == BlockKind::air;
            if (is_air && block.amount() > holds / 4 && block.amount() < holds * 3 / 4) continue;
            const Stage now = block.kind() == BlockKind::water ? water
                              : !is_air                        ? fog
                              : block.amount() > holds / 4     ? saturated
                                                               : dry;
            skips += now > std::exchange(stage, now) + 1;
        }
    }
    const microworld::Waters waters = microworld::find_waters(app.world());
    EXPECT_EQ(skips, 0);
    EXPECT_GT(std::ranges::count(lake, dry, &std::pair<ivec3, Stage>::second), lake.size() / 2);
    EXPECT_LT(waters.census.blocks({BlockKind::water}), lake.size() / 2);
    EXPECT_EQ(waters.total(), beginning().water);
}

TEST_F(ClosedWorld, RainReturnsWaterToTheGround) {
    open("cycle");
    const auto on_the_ground_after = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) app.tick();
        const microworld::Waters waters = microworld::find_waters(app.world());
        EXPECT_EQ(waters.total(), beginning().water);
        return waters.census.water({BlockKind::water, BlockKind::soil, BlockKind::grass});
    };
    const std::uint64_t at_first = on_the_ground_after(0);
    const std::uint64_t under_cloud = on_the_ground_after(1000);
    EXPECT_LT(under_cloud, at_first - 20'000);
    // With nothing more rising, the ground can only gain by rain.
    app.world().singleton<Nature>().evaporation = 0;
    EXPECT_GT(on_the_ground_after(300), under_cloud + 5000);
}

}  // namespace
