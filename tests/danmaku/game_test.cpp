#include "arcade.hpp"
#include "danmaku/armory.hpp"

namespace danmaku {
namespace {

using namespace shoal;

/// A game of one stage with these contents. Nothing fires within a test's time.
ArcadeOptions stage_of(const std::string& contents) {
    return {.scene = R"([singletons.Script]
        bullets = [{ name = "dot", radius = 0.1 }]
        patterns = [{ name = "late", bullets = ["dot"], delay = 3000 }]
        foes = [{ name = "target", health = 6, gems = 3 }]
        [[singletons.Script.stages]]
        )" + contents};
}

class Playing : public testing::Test, public Arcade {
protected:
    Playing() : Arcade(stage_of("waves = [{ at = 999, foe = 'target' }]")) { sit_down(); }

    /// A bullet falls past the ship, this far to its side, and is level with it after 20 ticks.
    void drop_bullet(float aside) {
        launch(world, world.singleton<Armory>().prefabs[0], player().place + vec2(aside, 2), {0, -6}, INT32_MAX);
    }
};

TEST_F(Playing, TheShipHasTwoSpeedsAndStaysInTheField) {
    hold("right", 30);
    EXPECT_NEAR(player().place.x, Player::fast_speed / 2, 1e-3);
    world.singleton<Input>().feed("left shift", 1);
    hold("left", 30);
    EXPECT_NEAR(player().place.x, (Player::fast_speed - Player::slow_speed) / 2, 1e-3);
    hold("down", 60);
    EXPECT_EQ(player().place.y, 0.5F - half_view.y);
}

TEST_F(Playing, ANearMissGrazesOnceAndEnoughOfThemEarnABomb) {
    player().grazes = Player::grazes_per_bomb - 1;
    drop_bullet(0.2F);
    drop_bullet(0.9F);
    play(70);
    EXPECT_EQ(player().grazes, std::uint64_t{Player::grazes_per_bomb});
    EXPECT_EQ(std::tuple(player().score, player().hits, player().bombs, bullets().alive), std::tuple(100U, 0U, 3, 0U));
}

TEST_F(Playing, HitsCostLivesUntilTheGameIsOver) {
    for (int lives = 2; lives >= 0; --lives) {
        drop_bullet(0.15F);
        play(60);
        EXPECT_EQ(player().lives, lives);
        if (lives == 0) break;
        play(50);
        drop_bullet(0);  // Into the shield.
        play(130);
    }
    hold("enter", 1);
    EXPECT_EQ(std::tuple(game().screen, player().hits), std::tuple(Screen::lost, 3U));
    play(Game::mourning_ticks);
    hold("enter", 1);
    EXPECT_EQ(game().screen, Screen::title);
    hold("z", 1);
    EXPECT_EQ(std::tuple(game().screen, player().lives, player().score), std::tuple(Screen::playing, 3, 0U));
    EXPECT_EQ(game().best_score, 3U * 100 + 2 * 20);  // The grazes, and the bullets that the lost lives swept.
}

TEST_F(Playing, ABombJustAfterAHitSavesTheShipAndSweepsTheField) {
    drop_bullet(0);
    launch(world, world.singleton<Armory>().prefabs[0], half_view, {0, 0}, INT32_MAX);
    play(24);
    ASSERT_EQ(player().hits, 1U);
    hold("x", 1);
    play(Shockwave::ticks);
    EXPECT_EQ(std::tuple(player().lives, player().bombs, bullets().alive), std::tuple(3, 1, 0U));
}

TEST_F(Playing, APauseThatAReplayHoldsStopsEverythingAndAPersonsGameGoesOn) {
    drop_bullet(0);
    const auto replay_tick = [&](const Controls& controls) {
        app.world().set_singleton(controls);
        app.resimulate_tick();
    };
    replay_tick({.pause = true});
    const int clock = game().clock;
    for (int tick = 0; tick < 60; ++tick) replay_tick({.move = {1, 0}});
    EXPECT_EQ(std::tuple(game().screen, game().clock, player().place.x), std::tuple(Screen::paused, clock, 0.0F));
    play(15);
    EXPECT_EQ(player().hits, 0U);
    play(10);
    EXPECT_EQ(player().hits, 1U);
}

TEST(Stages, AFoeThatIsShotDownLeavesGemsAndTheLastStageEndsTheGame) {
    Arcade arcade(stage_of("waves = [{ foe = 'target', path = { seconds = 0.2, halt = 60 } }]"));
    arcade.sit_down();
    arcade.hold("z", 200);
    EXPECT_EQ(std::tuple(arcade.game().act, arcade.player().power), std::tuple(Act::cleared, 3));
    arcade.play(120);
    EXPECT_EQ(arcade.game().screen, Screen::won);
    EXPECT_GT(arcade.game().best_score, 3U * 200'000);
}

TEST(Stages, ABossGoesThroughItsPhasesByDamageOrByTime) {
    Arcade arcade(stage_of("phases = [{ name = 'weak', health = 10 }, { name = 'brief', seconds = 1 }]"));
    const auto phase = [&] {
        int found = -1;
        arcade.world.query<const Boss>().each([&](const Boss& boss) { found = boss.phase; });
        return found;
    };
    arcade.sit_down();
    arcade.hold("z", Boss::breath_ticks);
    EXPECT_EQ(phase(), 0);
    arcade.hold("z", 40);
    EXPECT_EQ(phase(), 1);
    EXPECT_GT(arcade.player().score, 95'000U);  // The phase was flawless.
    arcade.play(Boss::breath_ticks + 60);
    EXPECT_EQ(std::tuple(phase(), arcade.game().act, arcade.game().bosses_beaten), std::tuple(-1, Act::cleared, 1));
    EXPECT_LT(arcade.player().score, 120'000U);
}

}  // namespace
}  // namespace danmaku
