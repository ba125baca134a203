#include "arcade.hpp"
#include "support/temp_folder.hpp"

namespace danmaku {
namespace {

using namespace shoal;

TEST(Determinism, OneHashOnEveryThreadCountAndTarget) {
    for (const auto& [setting, ticks] :
         {std::pair(Assignment{"danmaku.stage", "3"}, 800), std::pair(Assignment{"danmaku.stress", "8000"}, 60)}) {
        Arcade first({.settings = {setting}});
        first.play(ticks);
        EXPECT_GT(first.player().score + first.player().hits, 0U);
        int threads = 0;
        for (const SimdTarget simd : SimdTarget::available()) {
            Arcade other({.settings = {setting}, .threads = 2 + threads++ % 3, .simd = simd});
            other.play(ticks);
            EXPECT_EQ(other.world.state_hash(), first.world.state_hash()) << setting.name << ' ' << simd.name();
        }
    }
}

TEST(Determinism, ASaveInTheMiddleOfAGrazeGoesOnAsTheGameWould) {
    const support::TempFolder folder;
    Arcade whole({.settings = {{"danmaku.stage", "3"}}});
    whole.play(800);
    // The bullet is still in the ring, and must not count a second time after the load.
    const std::uint64_t grazes = whole.player().grazes;
    for (int tick = 0; tick < 2000 && whole.player().grazes == grazes; ++tick) whole.play(1);
    ASSERT_GT(whole.player().grazes, grazes);
    ASSERT_TRUE(save_world(whole.world, folder.path("a.save")));

    Arcade loaded({.threads = 2});
    const Result<LoadReport> report = load_world(loaded.world, folder.path("a.save"));
    ASSERT_TRUE(report) << report.error().message;
    EXPECT_EQ(report->notes, std::vector<std::string>());
    whole.play(300);
    loaded.play(300);
    EXPECT_EQ(loaded.world.state_hash(), whole.world.state_hash());
}

TEST(Determinism, AGameAtTheKeysReplaysToTheSameScore) {
    const support::TempFolder folder;
    Arcade played;
    auto& recorder = played.app.observe<Recorder>(RecordOptions{.hash_every = 20});
    played.sit_down();
    played.world.singleton<Input>().feed("z", 1);
    for (const char* key : {"left shift", "left", "right", "x", "up", "right", "down", "left"}) {
        played.hold(key, 25);
        played.play(25);
    }
    ASSERT_GT(played.player().score, 500U);
    ASSERT_TRUE(recorder.write(folder.path("a.replay")));

    const Result<Recording> recording = Recording::read(folder.path("a.replay"));
    ASSERT_TRUE(recording);
    Arcade again({.threads = 2});
    const auto& replay = again.app.observe<Replay>(*recording);
    again.play(static_cast<int>(recording->ticks()));
    EXPECT_TRUE(replay.finished() && replay.status());
    EXPECT_EQ(again.player().score, played.player().score);
    EXPECT_EQ(again.world.state_hash(), played.world.state_hash());
}

}  // namespace
}  // namespace danmaku
