#include <shoal/runner.hpp>
#include <shoal/visual.hpp>

#include <gtest/gtest.h>

#include "runner/playing.hpp"
#include "support/temp_folder.hpp"

namespace flagged {

using namespace shoal;

struct Counter {
    int value = 0;
};
SHOAL_REFLECT(Counter, value);

/// A game that counts, to which `plant` adds a fault.
Game counting(void (*plant)(App& app)) {
    return {.build = [plant](App& app) {
        for (int i = 0; i < 2; ++i) app.world().spawn(Counter{});
        app.add_system("count", [](Query<Counter> all) { all.each([](Counter& counter) { ++counter.value; }); });
        plant(app);
    }};
}

TEST(SyncFlag, APassingRunHasTheSameHashAndCountsEveryRun) {
    const Game game = counting([](App& /*app*/) {});
    const playing::Outcome tested = playing::play(game, {"--ticks", "10", "--sync-test", "3"});
    EXPECT_EQ(tested.status, 0) << tested.errors;
    EXPECT_EQ(tested.hash, playing::play(game, {"--ticks", "10"}).hash);
    // Ten ticks, and after them 1, 2, and then always 3 again.
    EXPECT_NE(tested.output.find(R"("name":"count","group":"simulation","runs":37,)"), std::string::npos)
        << tested.output;
    EXPECT_EQ(playing::play(game, {"--sync-test", "0"}).status, 2);
}

TEST(SyncFlag, AStaticVariableEndsTheRun) {
    const Game game = counting([](App& app) {
        app.add_system("cheat", [](Query<Counter> all, const Time& time) {
            static int calls = 0;
            if (time.tick >= 4) all.each([](Counter& counter) { counter.value += ++calls; });
        });
    });
    const playing::Outcome tested = playing::play(game, {"--sync-test", "2"});
    EXPECT_EQ(tested.status, 1);
    EXPECT_NE(tested.errors.find("in tick 4: system 'cheat' gives another result in a second run: Counter.value of "
                                 "entity 0:1 is "),
              std::string::npos)
        << tested.errors;
    EXPECT_NE(tested.output.find(R"("ticks":5,)"), std::string::npos);
}

#if SHOAL_GRAPHICS
TEST(SyncFlag, AViewThatAddsStateIsNamed) {
    const support::TempFolder folder;
    Game game = counting([](App& /*app*/) {});
    game.view = [](App& app) { app.world().set_singleton(Counter{}); };
    const playing::Outcome tested = playing::play(game, {"--sync-test", "2", "--screenshot", folder.path("a.png")});
    EXPECT_EQ(tested.status, 1);
    EXPECT_NE(tested.errors.find("the view adds the singleton Counter"), std::string::npos) << tested.errors;
}
#endif

TEST(SyncFlag, AHeadlessRunChecksPresentationToo) {
    const Game game = counting([](App& app) {
        app.add_system("flash", [](Commands& commands) { commands.add(Entity{0, 1}, Tint{}); })
            .in(groups::presentation);
    });
    EXPECT_EQ(playing::play(game, {"--ticks", "3"}).status, 0);
    const playing::Outcome tested = playing::play(game, {"--ticks", "3", "--sync-test", "1"});
    EXPECT_EQ(tested.status, 1);
    EXPECT_NE(tested.errors.find("system 'flash' change the simulation's state: Tint of entity 0:1 is extra"),
              std::string::npos)
        << tested.errors;
}

}  // namespace flagged
