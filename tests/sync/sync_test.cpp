#include <shoal/scene/sync_test.hpp>

#include <shoal/app/rewinder.hpp>
#include <shoal/ecs/schedule_probe.hpp>
#include <shoal/visual/look.hpp>

#include <gtest/gtest.h>

#include "scene/ties.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace synced {

using namespace shoal;
using namespace game;

struct Secret {
    int number = 0;
};

struct Whisper {
    int number = 0;
};

/// An app with the entities 0:1, 1:1 and 2:1, and one harmless system on each side of those that a test adds.
class Sync : public testing::Test {
protected:
    Sync() {
        for (Entity& each : e) each = world.spawn(Health{}, Look{});
        world.set_singleton(Tally{});
        app.add_system("before", [](Query<Health> all) { all.each([](Health& health) { health.luck += 1; }); }).first();
        app.add_system("after",
                       [](Query<const Health> all, EventReader<Shout>& shouts, Tally& tally) {
                           all.each([&](const Health& health) { tally.changes_seen += health.points; });
                           tally.heard += shouts.read().size();
                       })
            .last();
    }

    /// Runs until the test fails, and returns what it has found.
    SyncFailure run(int ticks_back = 3) {
        auto& test = app.observe<SyncTest>(ticks_back);
        for (int tick = 0; tick < 20 && test.status(); ++tick) test.tick();
        message = test.status() ? "" : test.status().error().message;
        uncompared = test.uncompared_types();
        return test.failure().value_or(SyncFailure{});
    }

    template <class S>
    SyncFailure run_presenting(S system, std::string_view group = groups::presentation) {
        app.add_system("idle", [] {}).in(group);
        app.add_system("show", system).in(group);
        const SyncFailure found = run();
        EXPECT_EQ(found.system, "show") << message;
        return found;
    }

    App app{{.threads = 2}};
    World& world = app.world();
    std::array<Entity, 3> e;
    std::string message;
    std::set<std::string> uncompared;
};

TEST_F(Sync, NamesAStaticVariable) {
    static int calls = 0;
    calls = 0;
    app.add_system("heal", [&](Lookup<Health> health, const Time& time) {
        if (time.tick == 7) health[e[1]].points = ++calls;
    });
    const SyncFailure found = run();
    EXPECT_EQ(found.tick, 7U);
    EXPECT_EQ(found.system, "heal");
    EXPECT_EQ(found.difference.type, "Health");
    EXPECT_EQ(found.difference.entity, e[1]);
    EXPECT_TRUE(
        message.starts_with("the sync test fails in tick 7: system 'heal' gives another result in a second run: "
                            "Health.points of entity 1:1 is 2, and not 1. "))
        << message;
    // The world is as the first run has left it.
    EXPECT_EQ(world.singleton<Time>().tick, 8U);
    EXPECT_EQ(world.get<Health>(e[1]).points, 1);
}

TEST_F(Sync, NamesAMemberThatOnlyALongerRollbackReveals) {
    app.add_system("remember", [&, latest = std::uint64_t{0}](Lookup<Health> health, const Time& time) mutable {
        latest = std::max(latest, time.tick);
        health[e[2]].mood = latest > time.tick + 1 ? Mood::angry : Mood::calm;
    });
    const SyncFailure found = run(3);
    EXPECT_EQ(found.system, "remember");
    EXPECT_EQ(found.difference.text, "Health.mood of entity 2:1 is angry, and not calm");
}

TEST_F(Sync, NamesTheSystemWhoseCommandsDiffer) {
    app.add_system("early", [](Commands& commands) { commands.spawn(Hungry{}); });
    app.add_system("once", [&, done = false](Commands& commands) mutable {
        if (!std::exchange(done, true)) commands.add(e[2], Ablaze{});
    });
    app.add_system("late", [](Commands& commands) { commands.spawn(Hungry{}); });
    const SyncFailure found = run();
    EXPECT_EQ(found.system, "once");
    EXPECT_EQ(found.difference.text, "Ablaze of entity 2:1 is missing");
    EXPECT_NE(message.find("the commands of system 'once'"), std::string::npos);
}

TEST_F(Sync, NamesTheSenderOfAnEventAndNotItsReader) {
    app.add_system("call", [&, calls = 0](EventWriter<Shout>& shouts) mutable {
        shouts.send({e[0], "same"});
        shouts.send({e[1], std::to_string(calls++)});
    });
    const SyncFailure found = run();
    EXPECT_EQ(found.system, "call");
    EXPECT_EQ(found.difference.entity, e[1]);
    EXPECT_EQ(found.difference.text, "Shout.words of event 2, about entity 1:1, is \"1\", and not \"0\"");
}

TEST_F(Sync, CountsEventsThatNobodyReadsAndNamesWhatItCannotCompare) {
    const EventReader<Whisper> reader(world);
    world.add(e[0], Secret{});
    app.add_system("hide",
                   [calls = 0](Query<Secret> all) mutable { all.each([&](Secret& one) { one.number = ++calls; }); });
    app.add_system("call", [calls = 0](World& same, const Time& time) mutable {
        for (int i = time.tick == 5 ? ++calls : 1; i > 0; --i) send_event(same, Whisper{});
    });
    EXPECT_EQ(run().difference.text, "the number of synced::Whisper events is 2, and not 1");
    EXPECT_EQ(uncompared, (std::set<std::string>{"synced::Secret", "synced::Whisper"}));
}

TEST_F(Sync, NamesTheSystemThatSwitchesAnother) {
    app.add_system("switch",
                   [&, calls = 0](World& /*world*/) mutable { app.schedule().set_enabled("before", calls++ == 0); });
    const SyncFailure found = run();
    EXPECT_EQ(found.system, "switch");
    EXPECT_EQ(found.difference.text, "'before' is switched off, and not on");
}

TEST_F(Sync, NamesPresentationThatAddsATint) {
    const SyncFailure found = run_presenting([&](Commands& commands, const Time& time) {
        if (time.tick == 4) commands.add(e[1], Tint{});
    });
    EXPECT_EQ(found.tick, 4U);
    EXPECT_EQ(found.difference.text, "Tint of entity 1:1 is extra");
}

TEST_F(Sync, NamesPresentationThatChangesEveryLookThoughNoHashShowsIt) {
    const SyncFailure found = run_presenting([&](World& same) {
        const std::uint64_t before = same.state_hash();
        for (const Entity each : e) same.add(each, Look{.model = "sphere"});
        EXPECT_EQ(same.state_hash(), before);
    });
    EXPECT_EQ(found.difference.text, "Look.model of entity 0:1 is \"sphere\", and not \"cube\"");
}

TEST_F(Sync, NamesPresentationThatUsesUpAnId) {
    EXPECT_EQ(run_presenting([](World& same) { same.destroy(same.spawn()); }).difference.type, "Entity");
}

TEST_F(Sync, NamesInitializationThatWritesState) {
    EXPECT_EQ(run_presenting([](Tally& tally) { tally.heard = 9; }, groups::initialization).difference.text,
              "Tally.heard is 9, and not 0");
}

TEST_F(Sync, NamesPresentationThatSendsTheSimulationAnEvent) {
    EXPECT_EQ(run_presenting([](EventWriter<Shout>& shouts) { shouts.send({}); }).difference.text,
              "an extra Shout event waits for 'after'");
}

TEST_F(Sync, LetsPresentationWriteTransientValuesAndMakeEditsThatItTellsOf) {
    world.add(e[0], Tint{});
    app.add_system("tint",
                   [](Query<Tint> all, const Frame& frame) {
                       all.each([&](Tint& tint) { tint.color.r += static_cast<float>(frame.dt); });
                   })
        .in(groups::presentation);
    app.add_system("edit",
                   [&](World& same, const Time& time) {
                       if (time.tick != 6) return;
                       same.destroy(e[2]);
                       app.note_edit();
                   })
        .in(groups::presentation);
    run();
    EXPECT_EQ(message, "");
    EXPECT_FALSE(world.alive(e[2]));
}

TEST_F(Sync, FindsAChangeBetweenTicksAndDoesNotUndoIt) {
    auto& test = app.observe<SyncTest>(2);
    test.tick();
    world.get<Health>(e[0]).points = 1;
    test.tick();
    ASSERT_TRUE(test.failure());
    EXPECT_EQ(test.failure().value_or(SyncFailure{}).difference.text, "Health.points of entity 0:1 is 1, and not 10");
    EXPECT_EQ(world.get<Health>(e[0]).points, 1);
}

TEST_F(Sync, FindsAnInputSourceThatChangesMore) {
    app.add_input<Controls>([&](World& same) {
        ++same.get<Health>(e[0]).points;
        return Controls{};
    });
    const SyncFailure found = run();
    EXPECT_EQ(found.system, "");
    EXPECT_EQ(found.difference.type, "Health");
}

TEST_F(Sync, SaysWhyAWorldCannotBeRolledBack) {
    world.set_singleton(std::make_unique<int>());
    run();
    EXPECT_TRUE(message.starts_with("the sync test cannot roll the world back: the singleton ")) << message;
    EXPECT_CHECK(App().observe<SyncTest>(0), "must be from 1 to 600");
}

TEST_F(Sync, AProbeSeesEachSystemAndItsCommandsInOrder) {
    struct Log final : ScheduleProbe {
        void before_group(std::string_view group) override { text += std::string(group) + ":"; }
        void after_system(std::string_view system) override { text += " " + std::string(system); }
        void after_commands(std::string_view system) override { text += " (" + std::string(system) + ")"; }
        std::string text;
    } log;
    for (const char* name : {"a", "off", "b"}) app.add_system(name, [](Commands& /*commands*/) {});
    app.schedule().set_enabled("off", false);
    app.schedule().set_probe(&log);
    app.tick();
    app.schedule().set_probe(nullptr);
    app.tick();
    EXPECT_EQ(log.text, "simulation: before a b (a) (off) (b) after");
}

/// What the test game has come to, and what its presentation has heard.
struct Played {
    std::uint64_t hash = 0;
    std::vector<std::string> heard;
};

/// Plays in frames of 0 to 2 ticks, with a changed setting, an edit and a rewind on the way.
Played play_in_frames(int ticks_back, const std::string& recording) {
    Played played;
    App app({.threads = ticks_back == 0 ? 1 : 3});
    build(app, 6);
    add_ties(app);
    add_player(app, 2);
    app.add_system("hear",
                   [&](EventReader<Shout>& shouts) {
                       for (const Shout& shout : shouts.read()) played.heard.push_back(shout.words);
                   })
        .in(groups::presentation);
    const SyncTest* const test = ticks_back > 0 ? &app.observe<SyncTest>(ticks_back) : nullptr;
    auto& recorder = app.observe<Recorder>();
    auto& rewinder = app.observe<Rewinder>();
    for (int frame = 0; frame < 60; ++frame) {
        app.frame(frame % 3 / 60.0);
        if (frame == 20) app.settings().set("game.pace", "9").require();
        if (frame == 40) rewinder.go_to(35);
        if (frame != 30) continue;
        app.world().spawn(Health{});
        app.note_edit();
    }
    EXPECT_TRUE(!test || test->status()) << test->status().error().message;
    recorder.write(recording).require();
    played.hash = app.world().state_hash();
    return played;
}

TEST(SyncGame, APassingRunIsThatWithoutTheTest) {
    const support::TempFolder folder;
    const Played plain = play_in_frames(0, folder.path("plain"));
    ASSERT_GT(plain.heard.size(), 10U);
    for (const int ticks_back : {1, 4}) {
        const Played tested = play_in_frames(ticks_back, folder.path("tested"));
        EXPECT_EQ(tested.hash, plain.hash);
        EXPECT_EQ(tested.heard, plain.heard);
    }

    App again({.threads = 1});
    build(again, 6);
    add_ties(again);
    add_player(again, 99);
    auto& test = again.observe<SyncTest>(2);
    const auto& replay = again.observe<Replay>(*Recording::read(folder.path("tested")));
    while (!replay.finished()) test.tick();
    EXPECT_TRUE(replay.status());
    EXPECT_TRUE(test.status());
    EXPECT_EQ(again.world().state_hash(), plain.hash);
}

}  // namespace synced
