#include "scene/game.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

#include <algorithm>

namespace outside {

template <int number>
struct Ledger {
    int balance = 0;
};
using Bank = Ledger<0>;
using Shop = Ledger<1>;
SHOAL_REFLECT(Bank, balance);
SHOAL_REFLECT(Shop, balance);

struct Wealth {
    int coins = 0;
};
SHOAL_REFLECT(Wealth, coins);

// The types below are not reflected, so recordings have no hash of them.
struct Written {
    int number = 0;
};
struct OnlyRead {
    int number = 0;
};
struct Spawned {
    int number = 0;
};
struct Counter {
    int number = 0;
};
struct Sneaky {
    int number = 0;
};

}  // namespace outside

namespace {

using namespace shoal;

/// An app with two numbers that lie outside its world.
struct Town {
    Town() {
        app.run_hooks().add_state<outside::Bank>({.save = [this] { return outside::Bank{bank}; },
                                                  .load =
                                                      [this](const outside::Bank& saved) {
                                                          bank = saved.balance;
                                                          return Status();
                                                      },
                                                  .has_own_file = [this] { return bank_has_file; }});
        app.run_hooks().add_state<outside::Shop>({.save = [this] { return outside::Shop{shop}; },
                                                  .load = [this](const outside::Shop& saved) -> Status {
                                                      if (shop_refuses) return Error{"the shop is shut"};
                                                      shop = saved.balance;
                                                      return {};
                                                  }});
        app.world().set_singleton(outside::Wealth());
        app.add_system("earn", [this](outside::Wealth& wealth) { wealth.coins += ++bank; });
    }

    App app{{.threads = 1}};
    int bank = 0;
    int shop = 0;
    bool bank_has_file = false;
    bool shop_refuses = false;
};

class StateOutsideTheWorld : public testing::Test {
protected:
    support::TempFolder folder;
    const std::string path = folder.path("file");
    Town first;
    Town second;
};

TEST_F(StateOutsideTheWorld, GoesThroughASaveUnlessItHasItsOwnFile) {
    first.bank = 5;
    first.shop = 6;
    ASSERT_TRUE(save_world(first.app.world(), path));
    ASSERT_TRUE(load_world(second.app.world(), path));
    EXPECT_EQ(std::pair(second.bank, second.shop), std::pair(5, 6));
    EXPECT_EQ(second.app.world().state_hash(), first.app.world().state_hash());

    first.bank = first.shop = 7;
    first.bank_has_file = true;
    ASSERT_TRUE(save_world(first.app.world(), path));
    ASSERT_TRUE(load_world(second.app.world(), path));
    EXPECT_EQ(std::pair(second.bank, second.shop), std::pair(5, 7));
}

TEST_F(StateOutsideTheWorld, ThatHasItsOwnFileIsInASelfContainedSave) {
    first.bank = 5;
    first.bank_has_file = true;
    ASSERT_TRUE(save_world(first.app.world(), path, "", {.self_contained = true}));
    ASSERT_TRUE(load_world(second.app.world(), path));
    EXPECT_EQ(second.bank, 5);
}

TEST_F(StateOutsideTheWorld, WaitsForAPluginThatIsAddedAfterTheLoad) {
    first.shop = 6;
    ASSERT_TRUE(save_world(first.app.world(), path));
    App late({.threads = 1});
    ASSERT_TRUE(load_world(late.world(), path));
    int shop = 0;
    late.run_hooks().add_state<outside::Shop>({.load = [&](const outside::Shop& saved) {
        shop = saved.balance;
        return Status();
    }});
    EXPECT_EQ(shop, 6);
    EXPECT_FALSE(late.world().has_singleton<outside::Shop>());
}

TEST_F(StateOutsideTheWorld, ThatASaveLacksIsNoted) {
    App older({.threads = 1});
    older.world().set_singleton(outside::Wealth());
    ASSERT_TRUE(save_world(older.world(), path));
    EXPECT_EQ(load_world(first.app.world(), path)->notes,
              std::vector<std::string>{"the state Shop is not in the file, and stays as it is"});
}

TEST_F(StateOutsideTheWorld, ThatRefusesALoadLeavesAllAsItWas) {
    first.app.tick();
    ASSERT_TRUE(save_world(first.app.world(), path));
    second.bank = 9;
    second.shop_refuses = true;
    const std::uint64_t hash = second.app.world().state_hash();
    EXPECT_ERROR(load_world(second.app.world(), path), path, "the shop is shut");
    EXPECT_EQ(second.bank, 9);
    EXPECT_EQ(second.app.world().state_hash(), hash);
}

TEST_F(StateOutsideTheWorld, IsRecordedEvenIfTheWorldCannotBeSaved) {
    for (const bool saveable : {true, false}) {
        Town played;
        Town replayed;
        for (Town* town : {&played, &replayed}) {
            if (!saveable) town->app.world().spawn(outside::OnlyRead());
        }
        played.bank = 100;
        played.bank_has_file = true;
        Recorder& recorder = played.app.observe<Recorder>();
        game::run(played.app, 3);
        ASSERT_TRUE(recorder.write(path) && recorder.status());

        bool stopped_writing = false;
        replayed.app.run_hooks().on_read_only([&] { stopped_writing = true; });
        const Replay& replay = replayed.app.observe<Replay>(*Recording::read(path));
        EXPECT_TRUE(stopped_writing);
        game::run(replayed.app, 3);
        EXPECT_TRUE(replay.status() && replay.finished());
        EXPECT_EQ(replayed.bank, 103);
    }
}

TEST(RunHooks, CloseInReverseOnceAndReportEveryFailure) {
    App app({.threads = 1});
    for (const char* name : {"first", "second"}) app.run_hooks().on_close([name] { return Status(Error{name}); });
    EXPECT_ERROR(app.run_hooks().close(), "second; first");
    EXPECT_TRUE(app.run_hooks().close());
}

TEST(Recordings, NameEachUnreflectedTypeThatTheSimulationWrites) {
    using namespace outside;
    const support::Warnings warnings;
    const support::TempFolder folder;
    App app({.threads = 1});
    app.world().spawn(Written(), OnlyRead());
    const Entity doomed = app.world().spawn(OnlyRead());
    app.world().set_singleton(OnlyRead());
    app.world().set_singleton(Counter());
    app.world().set_singleton(Sneaky());
    app.add_system("write", [&](Query<Written, const OnlyRead> all, Counter& /*counter*/, Commands& commands) {
        all.each([](Written& written, const OnlyRead& read) { written.number += read.number; });
        commands.spawn(Spawned());
        commands.destroy(doomed);
    });
    app.add_system("sneak", [](World& world) { ++world.singleton<Sneaky>().number; });
    Recorder& recorder = app.observe<Recorder>();
    game::run(app, 3);
    ASSERT_TRUE(recorder.write(folder.path("a")));

    const Recording recording = *Recording::read(folder.path("a"));
    EXPECT_EQ(
        std::vector(recording.unhashed_types().begin(), recording.unhashed_types().end()),
        (std::vector<std::string>{"outside::Counter", "outside::Sneaky", "outside::Spawned", "outside::Written"}));
    EXPECT_EQ(std::ranges::count(support::Warnings::take(), '\n'), 4);
}

TEST(Recordings, CountAnUnreflectedComponentOverAllItsArchetypes) {
    using namespace outside;
    const support::Warnings warnings;
    App app({.threads = 1});
    app.world().spawn(OnlyRead(), Spawned());
    const Entity moved = app.world().spawn(OnlyRead(), Spawned());
    app.add_system("move", [&](Commands& commands) { commands.add(moved, Wealth()); });
    app.observe<Recorder>();
    app.tick();
    // Neither a change of archetype nor an entity that is made between ticks is a write by the simulation.
    app.world().spawn(OnlyRead());
    app.tick();
    EXPECT_EQ(support::Warnings::take(), "");

    app.add_system("spawn", [](Commands& commands) { commands.spawn(Spawned()); });
    app.tick();
    const std::string said = support::Warnings::take();
    EXPECT_TRUE(support::mentions(said, {"outside::Spawned"}));
    EXPECT_EQ(std::ranges::count(said, '\n'), 1);
}

TEST(Recordings, ThatDifferSayIfAnotherReleaseMadeThem) {
    const support::TempFolder folder;
    {
        Town town;
        Recorder& recorder = town.app.observe<Recorder>(RecordOptions{.version = "0.9"});
        game::run(town.app, 2);
        ASSERT_TRUE(recorder.write(folder.path("a")));
    }
    const auto outcome = [&](const char* version, int bonus) {
        Town town;
        town.app.add_system("bonus", [=](outside::Wealth& wealth) { wealth.coins += bonus; });
        const Replay& replay = town.app.observe<Replay>(*Recording::read(folder.path("a")), version);
        game::run(town.app, 2);
        return replay.status();
    };
    EXPECT_TRUE(outcome("1.0", 0));
    EXPECT_ERROR(outcome("1.0", 1), "first differs after tick 1", "another release: version 0.9, and this is 1.0");
    EXPECT_EQ(outcome("0.9", 1).error().message.find("release"), std::string::npos);

    App other({.threads = 1});
    EXPECT_ERROR(other.observe<Replay>(*Recording::read(SAMPLES "version1.replay")).status(),
                 "another release: Shoal 1.0.0");
}

}  // namespace
