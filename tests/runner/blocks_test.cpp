#include <shoal/hexworld.hpp>
#include <shoal/runner.hpp>

#include <sys/resource.h>

#include "runner/playing.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;
using playing::Outcome;

/// A game that lays one brick in each tick, and counts them in a note.
class BlockGame : public testing::Test {
protected:
    static HexWorldOptions options_for(const std::string& path, std::uint64_t seed) {
        const auto fill = [](NewChunk& chunk) { chunk.fill_layers(0, 1, chunk.kinds().block(BlockKind::stone)); };
        return {.path = path, .seed = seed, .grid = {{64, 1}}, .generator = {.name = "slab", .fill = fill}};
    }

    Outcome play(const std::string& path, std::vector<std::string> words) {
        const auto open = [&](App& app) {
            app.add_plugin(HexWorldPlugin{*HexWorld::open(app.world().jobs(), options_for(path, land_seed))});
            app.add_system("lay", [](HexWorld& blocks) {
                const int laid = static_cast<int>(blocks.note("laid").size());
                blocks.set({16 * laid, 5, 0}, blocks.kinds().block(BlockKind::brick));
                blocks.set_note("laid", std::string(laid + 1, 'x'));
            });
        };
        const auto stats = [&](const World& ended) {
            const auto& blocks = ended.singleton<HexWorld>();
            for (bricks = 0; bricks < 64 && blocks.block({16 * bricks, 5, 0}).kind() == BlockKind::brick;) ++bricks;
            EXPECT_EQ(std::ssize(blocks.note("laid")), bricks);
            return std::vector<Stat>();
        };
        return playing::play({.build = open, .stats = stats}, std::move(words));
    }

    int bricks_in(const std::string& path) {
        EXPECT_EQ(play(path, {"--ticks", "0"}).status, 0);
        return bricks;
    }

    support::TempFolder folder;
    const std::string world = folder.path("a.world");
    const std::string file = folder.path("file");
    std::uint64_t land_seed = 1;
    int bricks = -1;
};

TEST_F(BlockGame, ASaveHasTheBlocksAndTheNotes) {
    const Outcome whole = play("", {"--ticks", "9"});
    for (const std::string& saved_with : {std::string(), world}) {
        ASSERT_EQ(play(saved_with, {"--ticks", "4", "--save", file}).status, 0);
        for (const std::string& loaded_with : {std::string(), saved_with, folder.path("new.world")}) {
            const Outcome rest = play(loaded_with, {"--ticks", "5", "--load", file});
            EXPECT_EQ(rest.errors, "");
            EXPECT_EQ(rest.hash, whole.hash);
            EXPECT_EQ(bricks, 9);
        }
        EXPECT_EQ(bricks_in(folder.path("new.world")), 9);
        std::filesystem::remove(folder.path("new.world"));
    }

    land_seed = 2;
    for (const std::string& path : {std::string(), folder.path("new.world")})
        EXPECT_EQ(play(path, {"--ticks", "5", "--load", file}).hash, whole.hash);
    EXPECT_EQ(bricks_in(folder.path("new.world")), 9);
    play(folder.path("other.world"), {"--ticks", "0"});
    EXPECT_TRUE(support::mentions(play(folder.path("other.world"), {"--load", file}).errors, {"is other land"}));
}

TEST_F(BlockGame, ALoadNeverTurnsAFileBack) {
    play(world, {"--ticks", "4", "--save", file});
    play(world, {"--ticks", "2"});
    const Outcome refused = play(world, {"--load", file});
    EXPECT_EQ(refused.status, 1);
    EXPECT_TRUE(support::mentions(refused.errors, {"a.world' has changed since", "a new file or none"}));
    EXPECT_EQ(bricks_in(world), 6);
}

TEST_F(BlockGame, ALoadNeverTurnsNotesBack) {
    JobSystem jobs({.threads = 1});
    play(world, {"--ticks", "2", "--save", file});
    for (const std::string& path : {world, folder.path("only notes")}) {
        HexWorld::open(jobs, options_for(path, 1))->set_note("inventory", "precious");
        EXPECT_TRUE(support::mentions(play(path, {"--load", file}).errors, {"has changed since"}));
        EXPECT_EQ(HexWorld::open(jobs, options_for(path, 1))->note("inventory"), "precious");
    }
}

TEST_F(BlockGame, AReplayNeedsNoFileAndWritesNone) {
    play(world, {"--ticks", "3"});
    const Outcome played = play(world, {"--ticks", "4", "--record", file});
    play(world, {"--ticks", "2"});
    const std::string bytes = folder.read("a.world");
    for (const std::string& path : {world, world, std::string(), folder.path("absent.world")}) {
        const Outcome replayed = play(path, {"--replay", file});
        EXPECT_EQ(replayed.errors, "");
        EXPECT_EQ(std::pair(replayed.hash, bricks), std::pair(played.hash, 7));
    }
    EXPECT_EQ(folder.read("a.world"), bytes);
    EXPECT_EQ(folder.file_count(), 2);
}

TEST_F(BlockGame, ARecordingThatStartsFromASaveReplays) {
    play("", {"--ticks", "3", "--save", folder.path("save")});
    const Outcome played = play("", {"--ticks", "4", "--load", folder.path("save"), "--record", file});
    const Outcome replayed = play("", {"--replay", file});
    EXPECT_EQ(std::pair(replayed.status, replayed.hash), std::pair(0, played.hash));
}

TEST_F(BlockGame, AFailedLastSaveIsAFailure) {
    play(world, {"--ticks", "0"});
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit tight{4096, limit.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    const Outcome outcome = play(world, {"--ticks", "50"});
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(support::mentions(outcome.errors, {"cannot save the world"}));
}

TEST_F(BlockGame, ARefusedRunLeavesNoNewFile) {
    const std::vector<std::string> refusals[] = {{"--load", file},       {"--replay", file},
                                                 {"--set", "no.such=1"}, {"--dump", folder.path("absent/a.json")},
                                                 {"--save", world},      {"--record", world + "-journal"}};
    for (const std::vector<std::string>& words : refusals) {
        EXPECT_NE(play(world, words).status, 0) << words[0];
        EXPECT_EQ(folder.file_count(), 0) << words[0];
    }
    EXPECT_EQ(play(world, {"--list-settings"}).status, 0);
    EXPECT_EQ(folder.file_count(), 0);
}

TEST_F(BlockGame, NoOutputReplacesTheWorldUnderAnyName) {
    play(world, {"--ticks", "2"});
    std::filesystem::create_symlink(world, folder.path("soft"));
    std::filesystem::create_hard_link(world, folder.path("hard"));
    for (const char* flag : {"--save", "--record", "--dump", "--trace", "--screenshot"}) {
        for (const char* name : {"soft", "hard"})
            EXPECT_TRUE(support::mentions(play(world, {flag, folder.path(name)}).errors, {"holds that file open"}));
    }
    EXPECT_EQ(bricks_in(world), 2);
}

TEST_F(BlockGame, AnEditBetweenTicksReachesARecording) {
    const auto make = [&](App& app) -> HexWorld& {
        app.add_plugin(HexWorldPlugin{*HexWorld::open(app.world().jobs(), options_for("", 1))});
        app.world().spawn(std::string("not reflected, so the world cannot be saved"));
        return app.world().singleton<HexWorld>();
    };
    App played({.threads = 1});
    HexWorld& blocks = make(played);
    Recorder& recorder = played.observe<Recorder>();
    played.tick();
    blocks.set({1, 2, 3}, blocks.kinds().block(BlockKind::glass));
    played.tick();
    ASSERT_TRUE(recorder.write(file));

    App replayed({.threads = 1});
    const HexWorld& again = make(replayed);
    const Replay& replay = replayed.observe<Replay>(*Recording::read(file));
    while (!replay.finished()) replayed.tick();
    EXPECT_TRUE(replay.status());
    EXPECT_EQ(again.block({1, 2, 3}).kind(), BlockKind::glass);
}

}  // namespace
