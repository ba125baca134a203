#include <shoal/core/warning.hpp>
#include <shoal/runner.hpp>

#include <csignal>
#include <stdexcept>

#include "games.hpp"
#include "runner/playing.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace shoal {
namespace {

/// Hands a headless GameLoop to `host`, and then finishes it.
playing::Outcome own_loop(const Game& game, std::vector<std::string> words, FunctionRef<void(GameLoop&)> host) {
    words.insert(words.begin(), {"--headless", "--json", "--threads", "1"});
    return playing::capture(words, [&](int argc, const char* const* argv) {
        GameLoop loop(argc, argv, game);
        host(loop);
        const int status = loop.finish();
        EXPECT_EQ(loop.finish(), status);
        EXPECT_FALSE(loop.frame());
        EXPECT_EQ(loop.app(), nullptr);
        return status;
    });
}

TEST(GameLoop, GivesTheStateHashOfRunGameWithATickInEachFrame) {
    const std::vector<std::string> words{"--ticks", "20", "--set", "boids.count=50"};
    const playing::Outcome owned = own_loop(boids::game(), words, [](GameLoop& loop) {
        EXPECT_FALSE(loop.is_real_time());
        for (std::uint64_t tick = 1; tick <= 20; ++tick) {
            EXPECT_EQ(loop.frame(), tick < 20);
            EXPECT_EQ(loop.app()->world().singleton<Time>().tick, tick);
        }
        EXPECT_FALSE(loop.frame());
    });
    EXPECT_NE(owned.hash, "");
    EXPECT_EQ(std::pair(owned.status, owned.hash), std::pair(0, playing::play(boids::game(), words).hash));
}

TEST(GameLoop, WritesItsOutputsWhenItIsFinishedEarly) {
    const support::TempFolder folder;
    const playing::Outcome early =
        own_loop(boids::game(), {"--save", folder.path("save")}, [](GameLoop& loop) { EXPECT_TRUE(loop.frame()); });
    EXPECT_EQ(early.hash, playing::play(boids::game(), {"--ticks", "1"}).hash);
    EXPECT_EQ(early.hash, playing::play(boids::game(), {"--ticks", "0", "--load", folder.path("save")}).hash);
}

TEST(GameLoop, HasNoFramesAfterARefusalOrHelp) {
    const auto expect_no_run = [](GameLoop& loop) {
        EXPECT_EQ(loop.app(), nullptr);
        EXPECT_FALSE(loop.frame());
    };
    EXPECT_EQ(own_loop({}, {"--tciks", "1"}, expect_no_run).status, 2);
    EXPECT_EQ(own_loop({}, {"absent.toml"}, expect_no_run).status, 1);
    EXPECT_EQ(own_loop({}, {"--help"}, expect_no_run).status, 0);
}

TEST(GameLoop, LeavesTheSignalsToItsHost) {
    const support::TempFolder folder;
    void (*const hosts_own)(int) = [](int /*number*/) {};
    for (const int number : {SIGINT, SIGTERM, SIGXFSZ, SIGILL}) {
        const auto before = std::signal(number, hosts_own);
        own_loop({}, {"--record", folder.path("replay")}, [](GameLoop& loop) { EXPECT_TRUE(loop.frame()); });
        EXPECT_EQ(std::signal(number, before), hosts_own) << number;
    }
}

#if SHOAL_GRAPHICS
TEST(GameLoop, LeavesTheDefaultSignalsAloneWhenItDraws) {
    const support::TempFolder folder;
    const auto before = std::signal(SIGTERM, SIG_DFL);
    own_loop({}, {"--screenshot", folder.path("a.png"), "--set", "window.width=64", "--set", "window.height=64"},
             [](GameLoop& loop) {
                 EXPECT_TRUE(loop.frame());
                 EXPECT_EQ(std::signal(SIGTERM, SIG_DFL), SIG_DFL);
             });
    std::signal(SIGTERM, before);
}
#endif

TEST(GameLoop, AFinishedRunProtectsNoFileFromTheNext) {
    const support::TempFolder folder;
    const std::string save = folder.path("a.save");
    ASSERT_EQ(playing::play({}, {"--ticks", "1", "--save", save}).status, 0);
    const playing::Outcome outcome = playing::capture({"--headless", "--load", save}, [&](int argc, auto argv) {
        GameLoop loop(argc, argv, {});
        const int first = loop.finish();
        const char* const saving[] = {"game", "--headless", "--save", save.c_str()};
        loop = GameLoop(4, saving, {});
        return first + loop.finish();
    });
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
}

TEST(GameLoop, TurnsAnExceptionIntoAFailureAndKeepsTheRecording) {
    const support::TempFolder folder;
    const auto build = [](App& app) {
        app.add_system("fault", [](const Time& time) {
            if (time.tick == 2) throw std::runtime_error("the game broke");
        });
    };
    const playing::Outcome broken = own_loop({.build = build}, {"--record", folder.path("replay")}, [](GameLoop& loop) {
        EXPECT_TRUE(loop.frame() && loop.frame());
        EXPECT_FALSE(loop.frame());
    });
    EXPECT_EQ(std::pair(broken.status, broken.errors), std::pair(1, std::string("game: the game broke\n")));
    EXPECT_TRUE(Recording::read(folder.path("replay")));
}

TEST(GameLoop, SeveralMayEndInAnyOrder) {
    const playing::Outcome outcome = playing::capture({"--headless", "--threads", "1"}, [](int argc, auto argv) {
        auto first = std::make_unique<GameLoop>(argc, argv, Game{.name = "first"});
        GameLoop second(argc, argv, {.name = "second"});
        first.reset();
        warn("still here");
        return second.finish();
    });
    EXPECT_EQ(outcome.errors, "second: still here\n");
}

}  // namespace
}  // namespace shoal
