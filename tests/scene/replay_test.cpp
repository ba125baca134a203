#include "scene/frozen.hpp"
#include "scene/game.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;
using namespace game;

class Replays : public testing::Test {
protected:
    support::TempFolder folder;
    const std::string path = folder.path("run.replay");

    /// Records what `play` does, and returns the last hash.
    std::uint64_t record(FunctionRef<void(App&)> play, const RecordOptions& options = {}) {
        App app({.threads = 1});
        build(app, 5);
        add_player(app, 1);
        Recorder& recorder = app.observe<Recorder>(options);
        play(app);
        EXPECT_TRUE(recorder.write(path) && recorder.status());
        return app.world().state_hash();
    }

    /// Builds the game in `app` with a player that differs from the recorded one, and starts to replay `file`.
    static Replay& start(App& app, const std::string& file) {
        const Recording recording = *Recording::read(file);
        build(app, recording.seed());
        add_player(app, 2);
        EXPECT_TRUE(app.settings().set(recording.settings()));
        return app.observe<Replay>(recording);
    }

    static std::uint64_t finish(App& app, const Replay& replay) {
        while (!replay.finished()) app.tick();
        return app.world().state_hash();
    }

    /// The status of a replay in an app in which `fault` runs once, at the end of tick 37.
    template <class F>
    Status with_fault(F fault) {
        App app({.threads = 1});
        const Replay& replay = start(app, path);
        app.add_system("fault",
                       [fault](World& world, const Time& time) {
                           if (time.tick == 36) fault(world);
                       })
            .last();
        finish(app, replay);
        return replay.status();
    }
};

TEST_F(Replays, GiveTheSameRunOnOtherThreads) {
    const std::uint64_t expected = record([](App& app) {
        run(app, 20);
        EXPECT_TRUE(app.settings().set("game.pace", "9"));
        run(app, 20);
        app.world().spawn(Health{77});
        app.schedule().set_enabled("starve", false);
        app.note_edit();
        run(app, 20);
        EXPECT_TRUE(app.settings().set("game.pace", "1"));
    });
    App app({.threads = 3});
    const Replay& replay = start(app, path);
    EXPECT_EQ(finish(app, replay), expected);
    EXPECT_TRUE(replay.status()) << replay.status().error().message;
    EXPECT_EQ(app.world().singleton<Time>().tick, 60U);
}

TEST_F(Replays, NameTheFirstTickAndTheTypeThatDiffer) {
    record([](App& app) { run(app, 60); });
    const auto nudge = [](World& world) {
        bool first = true;
        world.query<Health>().each([&](Health& health) {
            health.luck = std::exchange(first, false) ? std::nextafter(health.luck, 1) : health.luck;
        });
    };
    EXPECT_EQ(with_fault(nudge).error().message, "the replay first differs after tick 37, in Health");
    EXPECT_ERROR(with_fault([](World& world) {
                     world.query<Cargo>().each([](Cargo& cargo) { cargo.crates[499] ^= 1U << 31; });
                 }),
                 "37, in Cargo");
    EXPECT_ERROR(with_fault([](World& world) { ++world.singleton<Tally>().heard; }), "37, in the singleton Tally");
    EXPECT_ERROR(with_fault([](World& world) { world.destroy(world.spawn()); }), "37, in the entities");
    EXPECT_ERROR(with_fault([](World& world) { world.spawn(Velocity{}); }), "37, in Velocity and the entities");

    record([](App& app) { run(app, 45); }, {.hash_every = 25});
    EXPECT_ERROR(with_fault([](World& world) { ++world.singleton<Tally>().changes_seen; }),
                 "somewhere in ticks 26 to 45, in the singleton Tally");
}

TEST_F(Replays, FollowARewindInTheRecordingAndInThePlayback) {
    const std::uint64_t expected = record([](App& app) {
        auto& rewinder = app.observe<Rewinder>();
        run(app, 30);
        rewinder.go_to(12);
        run(app, 30);
    });
    App app({.threads = 2});
    const Replay& replay = start(app, path);
    auto& rewinder = app.observe<Rewinder>();
    run(app, 25);
    rewinder.go_to(3);
    run(app, 40);
    rewinder.go_to(15);
    EXPECT_EQ(finish(app, replay), expected);
    EXPECT_TRUE(replay.status()) << replay.status().error().message;
}

TEST_F(Replays, KnowOnWhichSideOfARecordedRewindTheyAre) {
    const std::uint64_t expected = record([](App& app) {
        auto& rewinder = app.observe<Rewinder>();
        run(app, 20);
        rewinder.go_to(12);
        run(app, 10);
    });
    App app({.threads = 1});
    const Replay& replay = start(app, path);
    auto& rewinder = app.observe<Rewinder>();
    run(app, 25);
    rewinder.go_to(12);
    EXPECT_EQ(run(app, 10), expected);
    EXPECT_TRUE(replay.finished() && replay.status());

    // The replay resumes after a rewind into the recording, but not after an edit.
    run(app, 5);
    rewinder.go_to(20);
    EXPECT_EQ(run(app, 2), expected);
    app.note_edit();
    EXPECT_TRUE(replay.finished() && replay.status());
}

TEST_F(Replays, EndAtAJumpThatIsNoRewind) {
    record([](App& app) { run(app, 20); });
    App app({.threads = 1});
    const Replay& replay = start(app, path);
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(app.world()));
    run(app, 5);
    snapshot.restore(app.world());
    app.tick();
    EXPECT_TRUE(replay.finished());
    EXPECT_ERROR(replay.status(), "jumped from tick 5 to 0");
}

TEST_F(Replays, HoldAWorldThatWasRestoredAfterASettingAndEndWithATickThatThrew) {
    App first({.threads = 1});
    build(first, 5);
    add_player(first, 1);
    first.add_system("fault", [](const Time& time) { SHOAL_REQUIRE(time.tick != 9, "the fault"); });
    auto& recorder = first.observe<Recorder>();
    Snapshot snapshot;
    run(first, 3);
    ASSERT_TRUE(snapshot.capture(first.world()) && first.settings().set("game.pace", "1") && recorder.write(path));
    snapshot.restore(first.world());
    const std::uint64_t expected = run(first, 6);
    EXPECT_CHECK(first.tick(), "the fault");
    ASSERT_TRUE(recorder.write(path));

    App app({.threads = 1});
    const Replay& replay = start(app, path);
    EXPECT_EQ(run(app, 9), expected);
    EXPECT_FALSE(replay.finished());
    app.tick();
    EXPECT_TRUE(replay.finished() && replay.status());
}

TEST_F(Replays, ARecordingThatStartsLateHoldsTheWorld) {
    App first({.threads = 1});
    build(first, 8);
    add_player(first, 1);
    run(first, 15);
    auto& recorder = first.observe<Recorder>();
    const std::uint64_t expected = run(first, 15);

    // The recorder stops at a world that it cannot save, and keeps the ticks before that.
    first.world().spawn(1.5);
    first.note_edit();
    first.tick();
    EXPECT_ERROR(recorder.status(), "stops after 15 ticks", "double has no SHOAL_REFLECT");
    ASSERT_TRUE(recorder.write(path));

    App app({.threads = 1});
    EXPECT_EQ(finish(app, start(app, path)), expected);
}

TEST_F(Replays, ASettingThatTheWorldHasPutOutOfRangeIsNoObstacle) {
    App first({.threads = 1});
    build(first, 8);
    add_player(first, 1);
    first.world().singleton<Dice>().pace = 51;
    auto& recorder = first.observe<Recorder>(RecordOptions{.include_world = true});
    const std::uint64_t expected = run(first, 2);
    ASSERT_TRUE(recorder.write(path));
    App app({.threads = 1});
    EXPECT_EQ(finish(app, start(app, path)), expected);
}

TEST_F(Replays, AnAppWithoutTheInputIsTold) {
    record([](App& app) { run(app, 3); });
    App app({.threads = 1});
    build(app, 5);
    app.world().set_singleton(Controls{});
    const Replay& replay = app.observe<Replay>(*Recording::read(path));
    app.tick();
    EXPECT_TRUE(replay.finished());
    EXPECT_ERROR(replay.status(), "tick 1", "Controls is no input of this app");
    EXPECT_ERROR(Recording::read(SAMPLES "version1.save"), "it is a save, not a replay");
}

TEST_F(Replays, TheFrozenReplayOfVersion1StillPlays) {
    App app({.threads = 2});
    const Replay& replay = start(app, SAMPLES "version1.replay");
    finish(app, replay);
    EXPECT_EQ(hash_with_count(app.world(), 399), 0x787f34d0f884af36U);
    EXPECT_ERROR(replay.status(), "after tick 37, in the singleton Tally; ", "Shoal 1.0.0");
}

TEST_F(Replays, TheFrozenReplayOfVersion2StillPlays) {
    App app({.threads = 2});
    const Replay& replay = start(app, SAMPLES "version2.replay");
    finish(app, replay);
    EXPECT_EQ(support::plain_hash(app.world()), 0x90b0cd651e01fc96U);
    EXPECT_TRUE(replay.status()) << replay.status().error().message;
    EXPECT_TRUE(support::mentions(Recording::read(SAMPLES "version2.replay")->other_release("3"), {"version 2.5"}));
}

TEST(Rewinding, ReachesEveryTickOfARandomGame) {
    for (const double cost : {1e-9, 0.3, 1e9}) {
        App app({.threads = 2});
        build(app, 4);
        add_player(app, 3);
        auto& rewinder = app.observe<Rewinder>(RewindOptions{.cost = cost});
        std::vector<std::uint64_t> hashes;
        for (int tick = 0; tick < 50; ++tick) {
            ASSERT_TRUE(app.settings().set("game.pace", tick < 20 ? "6" : "2"));
            if (tick == 35) {
                app.world().spawn(Hungry{});
                app.note_edit();
            }
            hashes.push_back(app.world().state_hash());
            app.tick();
        }
        for (const int tick : {49, 0, 19, 20, 21, 34, 48, 35, 36, 5, 6, 4}) {
            rewinder.go_to(tick);
            EXPECT_EQ(app.world().state_hash(), hashes[tick]) << cost << " " << tick;
            EXPECT_EQ(std::pair(rewinder.oldest(), rewinder.newest()), std::pair(0UL, 50UL));
        }

        // Ticking after a rewind starts a new timeline.
        const std::uint64_t on_new_course = run(app, 20);
        run(app, 3);
        EXPECT_EQ(rewinder.newest(), 27U);
        rewinder.go_to(2);
        rewinder.go_to(24);
        EXPECT_EQ(app.world().state_hash(), on_new_course);
    }
}

}  // namespace
