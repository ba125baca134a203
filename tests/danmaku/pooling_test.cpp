#include "arcade.hpp"
#include "support/allocations.hpp"

namespace danmaku {
namespace {

using namespace shoal;

TEST(Pooling, UnderTheReferenceEmitterThePoolsStopGrowing) {
    Arcade arcade;
    arcade.world.singleton<LocalPlayer>().is_human = true;
    arcade.play(480);
    const BulletCounts settled = arcade.bullets();
    const std::size_t entities = arcade.world.entity_count();
    EXPECT_LE(settled.made, 14U * 16);  // A bullet lives for 12 volleys, and each of the two pools has one to spare.

    arcade.play(1080);  // A whole turn of the emitter.
    EXPECT_EQ(arcade.bullets().made, settled.made);
    EXPECT_EQ(arcade.bullets().reused, settled.reused + 36 * 16);
    EXPECT_EQ(arcade.world.entity_count(), entities);
}

TEST(Pooling, ItCanBeSwitchedAtAnyTimeAndDoesNotChangeTheGame) {
    const auto options = [](const char* pooled) {
        return ArcadeOptions{.settings = {{"danmaku.stage", "3"}, {"danmaku.pooled", pooled}}};
    };
    Arcade unpooled(options("false"));
    Arcade switched(options("true"));
    unpooled.play(1200);
    for (const char* pooled : {"true", "true", "false", "true"}) {
        ASSERT_TRUE(switched.app.settings().set("danmaku.pooled", pooled));
        switched.play(300);
    }
    const auto course = [](Arcade& arcade) {
        const Player& player = arcade.player();
        const BulletCounts bullets = arcade.bullets();
        return std::tuple(player.score, player.grazes, player.place.x, bullets.alive, bullets.made + bullets.reused);
    };
    EXPECT_EQ(course(switched), course(unpooled));
    EXPECT_EQ(unpooled.bullets().reused, 0U);
    EXPECT_GT(switched.bullets().reused, 20U);
}

TEST(Pooling, AStressRunKeepsItsCountAndASteadyTickAllocatesNothing) {
    for (const char* pooled : {"true", "false"}) {
        // A second thread makes its buffers when it first gets a job, and on a busy machine that may be at any time.
        Arcade arcade({.settings = {{"danmaku.stress", "3000"}, {"danmaku.pooled", pooled}}, .threads = 1});
        arcade.play(720);
        const BulletCounts before = arcade.bullets();
        const std::size_t allocations = support::allocation_count();
        arcade.play(120);
        EXPECT_EQ(support::allocation_count(), allocations) << "pooled: " << pooled;
        const BulletCounts after = arcade.bullets();
        EXPECT_EQ(after.alive, 3000U);
        EXPECT_GT(after.made + after.reused, before.made + before.reused + 900);
        EXPECT_GT(arcade.player().hits, 0U);
    }
}

}  // namespace
}  // namespace danmaku
