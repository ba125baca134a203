#include <shoal/scene.hpp>
#include <shoal/scene/compare.hpp>

#include "net/rollback/setup.hpp"
#include "rollback/rink.hpp"
#include "rollback/session.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace session;
using support::mentions;

/// Singleton: the ticks in which this machine alone bruises the second player.
struct Flaw {
    static constexpr bool shoal_transient = true;
    std::uint64_t first = UINT64_MAX;
    std::uint64_t last = 0;
};

void build_flawed(App& app) {
    rink::build(app);
    app.world().set_singleton(Flaw());
    app.add_system("flaw", [](Query<rink::Skater> skaters, const Flaw& flaw, const Time& time) {
        if (time.tick < flaw.first || time.tick > flaw.last) return;
        skaters.each([](rink::Skater& skater) { skater.bruises += skater.player == 1 ? 1000 : 0; });
    });
}

/// The parameter is the client's window.
struct Desync : testing::TestWithParam<const char*> {
    support::Warnings warnings;
};

TEST_P(Desync, NamesTheTickTypeAndEntityLeavesFilesAndIsMended) {
    const support::TempFolder folder;
    folder.write("desync-player1-tick301.replay", "of another day");
    Session game(build_flawed);
    Machine& flawed = game.add(
        {.link = bad_link, .settings = {{"rollback.window", GetParam()}, {"rollback.desync_folder", folder.path()}}});
    Machine& sound = game.add({.link = bad_link});
    flawed.world.set_singleton(Flaw{300, 300});
    ASSERT_TRUE(game.play_until([&] { return flawed.status().desyncs > 0; }));

    const Entity victim = rink::skater_of(game.server.world, 1);
    const std::string field = detail::concat({"Skater.bruises of entity ", victim.index, ":", victim.generation});
    EXPECT_TRUE(mentions(support::Warnings::take(), {"desync after tick 301", field, "shoal inspect"}));
    EXPECT_EQ(game.events.back().kind, PeerEvent::Kind::desynced);
    EXPECT_EQ(game.events.back().reason, "desync after tick 301");
    game.expect_same_world(flawed);
    EXPECT_EQ(flawed.status().desyncs, 1U);
    EXPECT_EQ(sound.status().desyncs, 0U);
    EXPECT_EQ(sound.stats().snapshots, 1U) << "the server's look into the past is no edit";

    EXPECT_EQ(folder.read("desync-player1-tick301.replay"), "of another day");
    const std::string stem = folder.path("desync-player1-tick301-2");
    const auto differences = compare_saves(stem + ".client.save", stem + ".server.save");
    ASSERT_TRUE(differences);
    ASSERT_EQ(differences->size(), 1U);
    EXPECT_EQ(differences->front().entity, victim);

    const Result<Recording> recording = Recording::read(stem + ".replay");
    ASSERT_TRUE(recording);
    for (const bool has_flaw : {false, true}) {
        Machine again(build_flawed, {});
        if (has_flaw) again.world.set_singleton(Flaw{300, 300});
        const auto& replay = again.app.observe<Replay>(*recording);
        while (!replay.finished()) again.app.tick();
        EXPECT_EQ(replay.status() ? "" : replay.status().error().message,
                  has_flaw ? "the replay first differs after tick 301, in Skater" : "");
    }
}

INSTANTIATE_TEST_SUITE_P(Windows, Desync, testing::Values("-1", "0"));

TEST_F(Desync, IsFoundInATickThatWasPredictedRightly) {
    Session game(build_flawed);
    Machine& flawed = game.add({.link = {.round_trip_ms = 150}});
    game.add().world.singleton<rink::Hands>().hold = rink::Stick();
    game.play(100);
    const std::uint64_t corrections = flawed.stats().corrections;
    flawed.world.set_singleton(Flaw{300, 300});
    ASSERT_TRUE(game.play_until([&] { return flawed.status().desyncs > 0; }));
    EXPECT_TRUE(mentions(flawed.status().last_desync, {"after tick 301", "Skater.bruises"}));
    EXPECT_EQ(flawed.stats().corrections, corrections);
}

TEST_F(Desync, AClientThatKeepsDifferingIsDropped) {
    Session game(build_flawed);
    Machine& sound = game.add();
    Machine& flawed = game.add();
    flawed.world.set_singleton(Flaw{100, UINT64_MAX});
    ASSERT_TRUE(game.play_until([&] { return flawed.is_closed(); }));
    EXPECT_TRUE(mentions(flawed.client().reason(), {"keeps falling out of sync"}));
    game.expect_same_world(sound);
}

TEST(Door, NamesWhatDiffersInABuildASettingOrAnAsset) {
    int gravity = 10;
    int other_gravity = 3;
    const auto add_map = [](std::uint64_t hash) {
        return [hash](App& app) {
            app.run_hooks().add_assets([hash] { return std::vector<AssetDigest>{{"the map", hash}}; });
        };
    };
    Session game(rink::build, {.before = add_map(1), .after = [&](App& app) {
                                   app.settings().add("gravity", gravity, 0, 99, "");
                                   app.run_hooks().add_assets([] {
                                       return std::vector<AssetDigest>{{"a statue that only the host shows", 5, true}};
                                   });
                               }});
    const auto refusal = [&](const Build& change, std::vector<Assignment> settings = {}, std::uint64_t map = 1,
                             int* its_gravity = nullptr) {
        return game.refusal_of({.settings = std::move(settings), .before = add_map(map), .after = [&](App& app) {
                                    app.settings().add("gravity", its_gravity ? *its_gravity : gravity, 0, 99, "");
                                    if (change) change(app);
                                }});
    };
    EXPECT_EQ(refusal({}, {{"rink.speed", "50"}, {"rollback.window", "3"}}), "")
        << "the save brings the one, and the other is local";
    EXPECT_EQ(refusal([](App& app) { app.add_system("look", [](World&) {}); }), "");
    EXPECT_TRUE(mentions(refusal({}, {}, 2), {"the map is #1 on the server, and #2 on the client"}));
    EXPECT_TRUE(mentions(refusal({}, {}, 1, &other_gravity), {"the setting gravity is 10 on the server, and 3"}));
    EXPECT_TRUE(mentions(refusal({}, {{"rink.snow", "5"}}), {"the setting rink.snow is 0 on the server, and 5"}));
    EXPECT_TRUE(mentions(refusal({}, {{"app.tick_rate", "30"}}), {"app.tick_rate is 60"}));
    EXPECT_TRUE(mentions(refusal([](App& app) { app.world().singleton<RollbackOptions>().version = "2"; }),
                         {"server plays 'rink 1", "client 'rink 2"}));
    EXPECT_TRUE(mentions(refusal([](App& app) { app.world().singleton<RollbackOptions>().input = {}; }),
                         {"Stick.way", "in steps of"}));
    EXPECT_TRUE(mentions(refusal([](App& app) { app.add_system("cheat", [](Query<rink::Skater>) {}); }),
                         {"only the client has the system cheat"}));
    EXPECT_EQ(game.events.back().kind, PeerEvent::Kind::refused);
}

TEST(Door, NamesATypeWhoseFieldsDifferBeforeAnyEntityHasIt) {
    Session game(rink::build);
    const detail::net::CompiledProtocol protocol(*detail::net::rollback_protocol(game.server.app));
    std::vector<detail::net::ManifestEntry> manifest(protocol.manifest().begin(), protocol.manifest().end());
    std::ranges::move(detail::net::rollback_manifest(game.server.app), std::back_inserter(manifest));
    std::erase_if(manifest, [](const auto& entry) { return entry.subject == "the type rink::Snow"; });
    EXPECT_EQ(rollback_mismatch(game.server.app, protocol, manifest), "");
    const auto puck = std::ranges::find(manifest, "the type rink::Puck", &detail::net::ManifestEntry::subject);
    ASSERT_NE(puck, manifest.end());
    puck->description = "#1 of 5 fields";
    EXPECT_TRUE(
        mentions(rollback_mismatch(game.server.app, protocol, manifest), {"rink::Puck", "of 4 fields on the server"}));
}

TEST(Door, TheServerWarnsOnceItsWorldCannotBeSaved) {
    struct Heat {
        int value;
    };
    const support::Warnings warnings;
    Session game(rink::build);
    game.server.app.add_system("heat", [](Commands& commands) { commands.spawn(Heat{1}); });
    game.play(60);
    const std::string heard = support::Warnings::take();
    EXPECT_TRUE(mentions(heard, {"nobody can join", "Heat"}));
    EXPECT_EQ(std::ranges::count(heard, '\n'), 1);
}

TEST(Door, AQueryTellsWhatIsPlayedAndTakesNoSeat) {
    Session game(rink::build, {.settings = {{"rink.snow", "5"}}});
    Result<ServerQuery> query = ServerQuery::start({.address = "session", .transport = game.transport});
    ASSERT_TRUE(query);
    std::optional<ServerInfo> answer;
    ASSERT_TRUE(game.play_until([&] { return (answer = *query->poll(tick_seconds)).has_value(); }));
    const ServerInfo info = answer.value_or(ServerInfo());
    EXPECT_TRUE(info.is_rollback);
    EXPECT_EQ(info.game, "rink");
    EXPECT_EQ(info.settings,
              (std::vector<Assignment>{{"app.tick_rate", "60"}, {"rink.speed", "6"}, {"rink.snow", "5"}}));
    EXPECT_TRUE(game.events.empty());

    EXPECT_TRUE(check_server_settings(game.server.app, info));
    for (const Assignment& planted :
         {Assignment{"rollback.desync_folder", "elsewhere"}, Assignment{"Rollback.Max_Save_MiB", "4096"}})
        EXPECT_ERROR(check_server_settings(game.server.app, {.settings = {planted}}), "not a server's to set");
}

TEST(Door, SaysWhatAGameLacks) {
    App app;
    EXPECT_ERROR(serve_rollback(app), "RollbackPlugin");
    app.add_plugin(RollbackPlugin{{.wait_for = 3}});
    EXPECT_ERROR(join_rollback(app), "add_player_input");
    add_player_input(app, 2, rink::read_hands);
    EXPECT_ERROR(serve_rollback(app), "wait_for is 3", "2 seats");
    app.world().singleton<RollbackOptions>() = {.window = 1000};
    EXPECT_ERROR(serve_rollback(app), "rollback.window");
    app.world().singleton<RollbackOptions>() = {};
    struct Unreflected {
        int value;
    };
    app.world().spawn(Unreflected{1});
    EXPECT_ERROR(serve_rollback(app), "from a save", "Unreflected");
}

struct Relay : testing::Test {
    void start(int players) {
        for (int player = 0; player < players; ++player) game.call({.link = bad_link});
        ASSERT_TRUE(game.play_until([&] { return std::ranges::all_of(game.clients, &Machine::is_playing); }));
    }

    support::Warnings warnings;
    Session game{build_flawed, {.settings = {{"rollback.relay", "true"}}}};
};

TEST_F(Relay, OrdersInputsWithoutSimulatingAndRefusesLateJoins) {
    start(4);
    game.play(900);
    EXPECT_EQ(game.server.world.entity_count(), 0U);
    EXPECT_EQ(game.server.status().desyncs, 0U);
    EXPECT_EQ(game.clients.back().world.query<rink::Skater>().count(), 4U);
    EXPECT_GT(game.clients.back().status().confirmed_tick, 850U);
    EXPECT_TRUE(mentions(game.refusal_of({.client = {.spectator = true}}), {"the game has begun"}));
}

TEST_F(Relay, DropsThePlayerWhomTheOthersOutvote) {
    start(4);
    Machine& flawed = game.clients.back();
    flawed.world.set_singleton(Flaw{200, 200});
    game.play(400);
    EXPECT_TRUE(mentions(flawed.client().reason(), {"differs from most players' after tick 201"}));
    EXPECT_EQ(std::ranges::count_if(game.clients, &Machine::is_playing), 3);
}

TEST_F(Relay, WithNoMajorityTellsAllAndDropsNobody) {
    start(4);
    game.clients.front().world.set_singleton(Flaw{200, 200});
    game.clients.back().world.set_singleton(Flaw{200, 200});
    game.play(600);
    for (Machine& client : game.clients) {
        EXPECT_TRUE(client.is_playing());
        EXPECT_EQ(client.status().desyncs, 1U);
        EXPECT_TRUE(mentions(client.status().last_desync, {"after tick 201"}));
    }
}

}  // namespace
