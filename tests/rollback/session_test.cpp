#include <shoal/scene.hpp>

#include "rollback/rink.hpp"
#include "rollback/session.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace session;
using support::mentions;

TEST(Rollback, PlayersAndSpectatorsAgreeWithTheServerOverABadLink) {
    Session game(rink::build);
    for (int player = 0; player < 4; ++player)
        game.add({.link = bad_link, .client = {.name = player == 2 ? "Ada" : ""}});
    Machine& spectator = game.add({.link = bad_link, .client = {.spectator = true}});
    game.play(1800);
    for (Machine& client : game.clients) {
        EXPECT_EQ(client.status().desyncs, 0U);
        EXPECT_GT(client.status().verified_ticks, 1700U);
        EXPECT_EQ(client.stats().corrections > 300, &client != &spectator);
        EXPECT_EQ(client.status().names, (std::vector<std::string>{"Player 1", "Player 2", "Ada", "Player 4"}));
        EXPECT_LT(client.status().stalled_ticks, &client == &spectator ? 150U : 10U);
    }
    EXPECT_EQ(spectator.stats().corrections, 0U);
    EXPECT_EQ(spectator.world.singleton<LocalPlayers>().count, 0);
    EXPECT_TRUE(game.clients.front().world.singleton<LocalPlayers>().contains(0));
    EXPECT_EQ(game.server.world.query<rink::Skater>().count(), 4U);
    EXPECT_LT(game.server.stats().late_inputs, 4 * 1800U / 50);
    game.expect_same_world(game.clients.front());
    game.expect_same_world(spectator);
}

TEST(Rollback, WorksOverENet) {
    Session game(rink::build, {}, {.address = "127.0.0.1:0", .transport = enet_transport()});
    game.add();
    game.expect_same_world(game.add({.link = bad_link}));
}

TEST(Rollback, APlayersOwnInputShowsAfterTheDelayAndNotTheRoundTrip) {
    for (const int delay : {0, 3}) {
        Session game(rink::build);
        Machine& player =
            game.add({.link = {.round_trip_ms = 200}, .settings = {{"rollback.input_delay", std::to_string(delay)}}});
        player.world.singleton<rink::Hands>().hold = rink::Stick();
        game.play(300);
        const std::uint64_t corrections = player.stats().corrections;
        const auto place = [&] {
            return player.world.get<const rink::Skater>(rink::skater_of(player.world, 0)).place.x;
        };
        const float before = place();
        player.world.singleton<rink::Hands>().hold = rink::Stick{{-1, 0}};
        const std::uint64_t start = player.tick();
        ASSERT_TRUE(game.play_until([&] { return place() != before; }));
        EXPECT_EQ(player.tick() - start, delay + 1U);
        game.play(60);
        EXPECT_EQ(player.stats().corrections, corrections) << "a player's own input needs no guess";
    }
}

TEST(Rollback, TheDelayAndTheWindowFollowTheLink) {
    Session game(rink::build);
    Machine& player = game.add();
    game.play(300);
    const RollbackStatus near = player.status();
    EXPECT_LE(near.input_delay, 2);
    player.world.set_singleton(LinkConditions{.round_trip_ms = 400});
    game.play(900);
    EXPECT_GE(player.status().input_delay, 10);
    EXPECT_GT(player.status().window, near.window);
    EXPECT_LE(player.stats().ticks_ahead, 20);
    player.world.set_singleton(LinkConditions());
    game.play(900);
    EXPECT_LE(player.status().input_delay, near.input_delay + 1);
}

TEST(Rollback, AWindowOfZeroIsLockstep) {
    Session game(rink::build, {.settings = {{"rollback.window", "0"}}});
    Machine& first = game.add({.link = bad_link});
    Machine& second = game.add({.link = bad_link, .settings = {{"rollback.window", "4"}}});
    game.play(300);
    const std::uint64_t stalled = first.status().stalled_ticks;
    const std::uint64_t start = first.tick();
    for (int frame = 0; frame < 1200; ++frame) {
        game.play(1);
        ASSERT_EQ(first.tick(), first.status().confirmed_tick);
        ASSERT_LE(second.tick(), second.status().confirmed_tick + 4);
    }
    EXPECT_EQ(first.stats().corrections, 0U);
    EXPECT_GT(second.stats().corrections, 0U);
    EXPECT_NEAR(static_cast<double>(first.tick() - start), 1200, 15);
    EXPECT_LT(first.status().stalled_ticks - stalled, 100U);
    game.expect_same_world(first);
}

TEST(Rollback, ClocksArePulledTogether) {
    Session game(rink::build);
    Machine& fast = game.add({.link = {.round_trip_ms = 100}});
    Machine& slow = game.add({.link = {.round_trip_ms = 100}});
    fast.frame_seconds *= 1.02;
    slow.frame_seconds *= 0.98;
    game.play(600);
    const std::uint64_t fasts = fast.stats().resimulated_ticks;
    const std::uint64_t slows = slow.stats().resimulated_ticks;
    game.play(1800);
    EXPECT_NEAR(static_cast<double>(fast.tick()), static_cast<double>(slow.tick()), 5);
    EXPECT_LT(fast.stats().resimulated_ticks - fasts, 2 * (slow.stats().resimulated_ticks - slows));
}

TEST(Rollback, ASlowPlayerStallsNobodyAndCatchesUp) {
    Session game(rink::build);
    Machine& steady = game.add();
    Machine& slow = game.add();
    slow.frame_seconds = 0;
    const std::uint64_t start = steady.tick();
    game.play(180);
    EXPECT_NEAR(static_cast<double>(steady.tick() - start), 180, 5);
    EXPECT_EQ(steady.status().stalled_ticks, 0U);
    slow.frame_seconds = tick_seconds;
    game.play(120);
    EXPECT_NEAR(static_cast<double>(slow.tick()), static_cast<double>(steady.tick()), 8);
    game.expect_same_world(slow);
}

TEST(Rollback, TheServerDecidesWhenAPlayerHasLeft) {
    Session game(rink::build);
    Machine& near = game.add();
    Machine& far = game.add({.link = bad_link});
    Machine& killed = game.add({.client = {.identity = "third"}});
    game.play(60);
    killed.frame_seconds = 0;
    game.play(420);
    const std::vector<std::uint64_t> left = game.server.world.singleton<rink::Diary>().left;
    ASSERT_EQ(left.size(), 1U);
    EXPECT_EQ(near.world.singleton<rink::Diary>().left, left);
    EXPECT_EQ(far.world.singleton<rink::Diary>().left, left);

    game.remove(killed);
    EXPECT_EQ(game.add().id(), 3) << "the seat is kept";
    Machine& back = game.add({.link = bad_link, .client = {.identity = "third"}});
    EXPECT_EQ(back.id(), 2);
    game.expect_same_world(back);
    EXPECT_TRUE(mentions(game.refusal_of({}), {"full (4 seats)"}));
}

TEST(Rollback, AClientWhoseLinkWasCutRejoinsByItself) {
    Session game(rink::build);
    Machine& player = game.add();
    player.world.set_singleton(LinkConditions{.loss = 1});
    ASSERT_TRUE(game.play_until([&] { return player.client().state() == Client::State::reconnecting; }));
    EXPECT_LE(player.stats().ticks_ahead, RollbackOptions::max_window);
    player.world.set_singleton(LinkConditions());
    ASSERT_TRUE(game.play_until([&] { return player.is_playing(); }));
    game.expect_same_world(player);
    EXPECT_EQ(player.status().desyncs, 0U);
}

TEST(Rollback, ASaveIsSentAtItsOwnRateWhileTheOthersPlayOn) {
    Session game(rink::build, {.settings = {{"rollback.transfer_rate", "40000"}},
                               .after = [](App& app) { rink::add_snow(app, 10'000); }});
    Machine& early = game.add();
    const std::uint64_t start = early.tick();
    Machine& late = game.call();
    game.play(60);
    EXPECT_TRUE(mentions(late.client().reason(), {"receiving the world"}));
    ASSERT_TRUE(game.play_until([&] { return late.is_playing(); }));
    EXPECT_GT(early.tick() - start, 100U);
    EXPECT_LT(early.tick() - start, 180U);
    EXPECT_EQ(early.status().stalled_ticks, 0U);
    EXPECT_EQ(late.world.query<rink::Snow>().count(), 10'000U);
    game.expect_same_world(late);
}

TEST(Rollback, ASaveOverTheLimitIsRefusedBeforeItComes) {
    Session game(rink::build, {.after = [](App& app) { rink::add_snow(app, 140'000); }});
    EXPECT_TRUE(
        mentions(game.refusal_of({.settings = {{"rollback.max_save_mib", "1"}}}), {"rollback.max_save_mib is 1"}));
}

TEST(Rollback, TheBandwidthDoesNotDependOnTheWorld) {
    std::vector<std::uint64_t> bytes;
    for (const int snow : {100, 20'000}) {
        Session game(rink::build, {.after = [&](App& app) { rink::add_snow(app, snow); }});
        for (int player = 0; player < 4; ++player) game.add({.link = bad_link});
        game.play(120);
        const NetStats& stats = game.clients.back().stats();
        const std::uint64_t before = stats.bytes_received;
        game.play(300);
        bytes.push_back((stats.bytes_received - before) / 5);
    }
    EXPECT_LT(bytes[1], 6000U);
    EXPECT_NEAR(static_cast<double>(bytes[0]), static_cast<double>(bytes[1]), 500);
}

TEST(Rollback, AServerWaitsForItsPlayersWhoAreThenThereFromTheFirstTick) {
    Session game(rink::build, {.settings = {{"rollback.wait_for", "2"}}});
    Machine& first = game.call({.link = bad_link});
    game.call({.client = {.spectator = true}});
    game.play(600);
    EXPECT_EQ(game.server.tick(), 0U);
    EXPECT_EQ(first.client().reason(), "waiting for more players");
    EXPECT_EQ(first.tick(), 1U) << "the lobby shows one predicted tick";
    game.add();
    game.expect_same_world(first);
    EXPECT_EQ(first.world.singleton<rink::Diary>().joined, (std::vector<std::uint64_t>{0, 0}));
}

TEST(Rollback, SixtyFourPlayersPlay) {
    Session game([](App& app) { rink::build_with_seats(app, 64); }, {.settings = {{"rollback.window", "0"}}});
    for (int player = 0; player < 64; ++player) game.call();
    ASSERT_TRUE(game.play_until([&] { return game.server.world.query<rink::Skater>().count() == 64; }));
    game.play(support::sanitized ? 10 : 60);
    for (Machine& client : game.clients) {
        EXPECT_EQ(client.status().desyncs, 0U);
        EXPECT_GT(client.status().verified_ticks, 10U);
    }
}

TEST(Rollback, AnEditOnTheServerReachesEveryClientAndIsNoDesync) {
    Session game(rink::build);
    Machine& player = game.add({.link = bad_link});
    game.play(30);
    ASSERT_TRUE(game.server.app.settings().set("rink.speed", "20"));
    game.play(3);
    game.server.world.spawn(rink::Snow{7});
    game.server.app.note_edit();
    game.play(120);
    EXPECT_EQ(player.world.singleton<rink::Rules>().speed, 20);
    EXPECT_EQ(player.world.query<rink::Snow>().count(), 1U);
    game.expect_same_world(player);
    EXPECT_EQ(player.status().desyncs, 0U);
}

TEST(Rollback, AnInputCanNameAnEntity) {
    Session game(rink::build);
    Machine& first = game.add();
    game.add();
    game.play(30);
    first.world.singleton<rink::Hands>().hold = rink::Stick{.target = rink::skater_of(first.world, 1)};
    game.play(30);
    const World& world = game.server.world;
    EXPECT_EQ(world.get<rink::Skater>(rink::skater_of(world, 0)).watches, rink::skater_of(world, 1));
}

TEST(Rollback, OnlyAConfirmedTickQuits) {
    Session game([](App& app) {
        rink::build(app);
        // The second player must hold the button for 10 ticks, which a guess soon does.
        app.add_system("end", [](const PlayerInputs<rink::Stick>& players, rink::Rules& rules, Quit& quit) {
            rules.snow = players[1].input.shoot ? rules.snow + 1 : 0;
            quit.requested = quit.requested || rules.snow >= 10;
        });
    });
    Machine& far = game.call({.link = {.round_trip_ms = 300}});
    game.play(120);
    Machine& near = game.call();
    auto& hands = near.world.singleton<rink::Hands>();
    const auto hold = [&](bool shoot, int frames) {
        hands.hold = rink::Stick{.shoot = shoot};
        game.play(frames);
    };
    hold(false, 300);
    hold(true, 4);
    hold(false, 60);
    EXPECT_FALSE(far.world.singleton<Quit>().requested);
    hold(true, 60);
    EXPECT_TRUE(far.world.singleton<Quit>().requested);
}

TEST(Rollback, APausedServerLeavesNoInputLag) {
    Session game(rink::build);
    Machine& player = game.add();
    game.play(300);
    game.server.app.set_paused(true);
    game.play(180);
    game.server.app.set_paused(false);
    for (int frame = 0; frame < 300; ++frame) {
        game.play(1);
        ASSERT_LE(player.status().input_delay, 3);
    }
    game.expect_same_world(player);
}

TEST(Rollback, APressInTheLobbyReachesNoTick) {
    Session game(rink::build, {.settings = {{"rollback.wait_for", "2"}}});
    Machine& first = game.call();
    auto& input = first.world.singleton<Input>();
    input.bind("fire", {"space"}).require();
    game.play(60);
    EXPECT_TRUE(first.status().is_in_lobby);
    input.feed("space", 1);
    input.feed("space", 0);
    game.play(1);
    EXPECT_FALSE(input.tick("fire").pressed());
}

TEST(Rollback, LeavingCancelsWhatWasPredicted) {
    int open = 0;
    const auto listen = [&](EventReader<EventUpdate<rink::Shot>>& updates) {
        for (const EventUpdate<rink::Shot>& update : updates.read())
            open += update.status == EventStatus::predicted ? 1 : update.is_new ? 0 : -1;
    };
    Session game(rink::build);
    Machine& player = game.add(
        {.link = bad_link, .after = [&](App& app) { app.add_system("listen", listen).in(groups::presentation); }});
    ASSERT_TRUE(game.play_until([&] { return open > 0; }));
    player.client().leave();
    game.play(1);
    EXPECT_EQ(open, 0);
}

TEST(Rollback, ALongTransferThatMovesIsNotCutShort) {
    Session game(rink::build, {.settings = {{"rollback.transfer_rate", "10000"}}, .after = [](App& app) {
                                   rink::add_snow(app, 180'000);
                                   app.settings().set("app.tick_rate", "10").require();
                               }});
    Machine& late = game.call({.settings = {{"app.tick_rate", "10"}}});
    game.server.frame_seconds = late.frame_seconds = 0.5;
    game.server.app.set_paused(true);
    ASSERT_TRUE(game.play_until([&] { return late.is_closed() || late.stats().snapshots > 0; }));
    EXPECT_FALSE(late.is_closed()) << late.client().reason();
    EXPECT_GT(late.world.singleton<Frame>().index, 240U);
}

TEST(Rollback, ASettingThatNoSaveCarriesEndsTheConnectionsWhenItChanges) {
    int gravity = 10;
    Session game([&](App& app) {
        rink::build(app);
        app.settings().add("gravity", gravity, 0, 99, "");
    });
    Machine& player = game.add();
    ASSERT_TRUE(game.server.app.settings().set("gravity", "3"));
    game.play(5);
    EXPECT_TRUE(mentions(player.client().reason(), {"the setting gravity has changed"}));
}

struct Dial {
    int value = 0;
};
SHOAL_REFLECT(Dial, value);

TEST(Rollback, AnInputThatIsNoPlayersKeepsItsDefault) {
    int machines = 0;
    Session game([&](App& app) {
        rink::build(app);
        app.add_input<Dial>([own = ++machines](World&) { return Dial{own}; });
    });
    game.expect_same_world(game.add());
    EXPECT_EQ(game.server.world.singleton<Dial>().value, 0);
}

TEST(Rollback, TheServersRecordingIsAnOrdinaryReplay) {
    const support::TempFolder folder;
    Session game(rink::build);
    auto& recorder = game.server.app.observe<Recorder>();
    game.add({.link = bad_link});
    game.remove(game.add());
    game.add({.link = bad_link});
    game.play(300);
    ASSERT_TRUE(recorder.write(folder.path("a.replay")));

    Machine again(rink::build, {});
    const Result<Recording> recording = Recording::read(folder.path("a.replay"));
    ASSERT_TRUE(recording);
    const auto& replay = again.app.observe<Replay>(*recording);
    while (!replay.finished()) again.app.tick();
    EXPECT_TRUE(replay.status()) << replay.status().error().message;
    EXPECT_EQ(again.world.state_hash(), game.server.world.state_hash());
}

TEST(Rollback, PresentationHearsOfEachShotOnceAndOfThoseThatNeverWere) {
    std::map<std::uint64_t, std::string> stories;
    std::vector<std::pair<int, std::uint64_t>> confirmed;
    std::vector<std::pair<int, std::uint64_t>> real;
    std::size_t heard = 0;
    const auto listen = [&](EventReader<rink::Shot>& shots, EventReader<EventUpdate<rink::Shot>>& updates) {
        heard += shots.read().size();
        for (const EventUpdate<rink::Shot>& update : updates.read()) {
            EXPECT_EQ(update.is_new, stories[update.id].empty());
            stories[update.id] += "?!x"[static_cast<int>(update.status)];
            if (update.status == EventStatus::confirmed) confirmed.emplace_back(update.event.player, update.event.tick);
        }
    };
    const auto note = [&](EventReader<rink::Shot>& shots) {
        for (const rink::Shot& shot : shots.read()) real.emplace_back(shot.player, shot.tick);
    };
    Session game(rink::build, {.after = [&](App& app) { app.add_system("note", note).in(groups::presentation); }});
    Machine& listener = game.call(
        {.link = bad_link, .after = [&](App& app) { app.add_system("listen", listen).in(groups::presentation); }});
    listener.world.singleton<rink::Hands>().hold = rink::Stick();
    ASSERT_TRUE(game.play_until([&] { return listener.is_playing(); }));
    game.add({.link = bad_link});
    game.add({.link = bad_link});
    game.play(1200);
    for (Machine& each : game.clients) each.world.singleton<rink::Hands>().hold = rink::Stick();
    game.play(120);

    std::map<std::string, int> counts;
    for (const auto& [id, story] : stories) ++counts[story];
    EXPECT_EQ(heard, stories.size());
    EXPECT_GT(counts["?!"], 10);
    EXPECT_GT(counts["?x"], 10);
    EXPECT_GT(counts["!"], 10);
    EXPECT_EQ(counts.size(), 3U);
    EXPECT_EQ(confirmed, real);
}

}  // namespace
