#include "net/match.hpp"

namespace {

using namespace field;

/// Plays with a stick that changes in every tick.
void wiggle(Match& match, Player& player, int frames) {
    Random random(frames);
    for (int frame = 0; frame < frames; ++frame) {
        player.stick.way = {random.uniform(-1, 1), random.uniform(-1, 1)};
        match.play(1);
    }
    player.stick = {};
}

void expect_same_place(Match& match, const Player& player) {
    match.play(120);
    EXPECT_EQ(player.place(), match.world.get<Position>(match.peers().at(0).avatar).value);
}

TEST(Prediction, NeedsNoCorrectionOnACleanLink) {
    for (const float round_trip : {0.0F, 150.0F, 600.0F}) {
        Match match;
        Player& player = match.add({.round_trip_ms = round_trip});
        const std::uint64_t late = match.stats().late_inputs;
        wiggle(match, player, 600);
        expect_same_place(match, player);
        EXPECT_EQ(player.stats().corrections, 0U) << round_trip;
        EXPECT_EQ(match.stats().late_inputs, late);
        EXPECT_NEAR(player.stats().round_trip_ms, round_trip + 25, 30);
    }
}

TEST(Prediction, RepeatedInputsOutlastLoss) {
    Match match;
    Player& player = match.add(bad_link);
    const std::uint64_t late = match.stats().late_inputs;
    wiggle(match, player, 1800);
    expect_same_place(match, player);
    EXPECT_LT(match.stats().late_inputs - late, 10U);
    EXPECT_NEAR(player.stats().loss, 0.1, 0.05);
    EXPECT_LT(player.stats().ticks_ahead, 28);
}

TEST(Prediction, ACorrectionIsReplayedAndSmoothed) {
    Match match;
    Player& player = match.add({.round_trip_ms = 150});
    player.stick.way.x = 1;
    int replayed = 0;
    player.app.add_system("count", [&](const Peers& peers) { replayed += peers.resimulating ? 1 : 0; });
    match.play(30);
    match.world.get<Position>(match.peers()[0].avatar).value.y = 2;
    for (int frame = 0; frame < 120; ++frame) {
        const vec3 before = player.place();
        match.play(1);
        EXPECT_LT(player.place().y - before.y, 0.5F);
        EXPECT_GE(player.place().y, before.y);
        EXPECT_GE(player.place().x, before.x) << "the inputs since must count";
    }
    EXPECT_EQ(player.place().y, 2);
    EXPECT_EQ(player.stats().corrections, 1U);
    EXPECT_NEAR(replayed, 13, 4);

    // Past its rule's jump, it is shown at once.
    match.world.get<Position>(match.peers()[0].avatar).value.y = 50;
    ASSERT_TRUE(match.play_until([&] { return player.place().y != 2; }));
    EXPECT_EQ(player.place().y, 50);
}

TEST(Prediction, AWallThatOnlyTheServerKnowsStopsTheAvatar) {
    Match match;
    match.app.add_system("wall", [](Query<Runner, Position> runners) {
        runners.each([](Runner& runner, Position& position) {
            runner = {};
            position = {};
        });
    });
    Player& player = match.add();
    player.stick.way.x = 1;
    match.play(200);
    EXPECT_LT(player.place().x, 1);
}

TEST(Clock, FollowsAServerWhoseSecondsAreLongerOrShorter) {
    for (const double pace : {0.98, 1.02}) {
        Match match;
        Player& player = match.add({.round_trip_ms = 100});
        match.stalled = true;
        std::uint64_t late = 0;
        for (int frame = 0; frame < 3000; ++frame) {
            if (frame == 400) late = match.stats().late_inputs;
            match.app.frame(pace * tick_seconds);
            match.play(1);
        }
        EXPECT_EQ(match.stats().late_inputs, late) << pace;
        EXPECT_NEAR(static_cast<double>(player.world.singleton<Time>().tick - match.world.singleton<Time>().tick), 7,
                    4);
    }
}

TEST(Clock, KeepsUpWithSlowFrames) {
    Match match;
    Player& player = match.add();
    player.stalled = true;
    std::uint64_t late = 0;
    for (int frame = 0; frame < 200; ++frame) {
        if (frame == 60) late = match.stats().late_inputs;
        match.play(6);
        player.app.frame(6 * tick_seconds);
    }
    EXPECT_EQ(match.stats().late_inputs, late);
}

TEST(Clock, RecoversFromAStallOfEitherSide) {
    for (const bool of_server : {false, true}) {
        Match match;
        Player& player = match.add({.round_trip_ms = 100});
        (of_server ? match.stalled : player.stalled) = true;
        match.play(150);
        (of_server ? match.app : player.app).frame(150 * tick_seconds);
        match.stalled = player.stalled = false;
        match.play(45);
        const std::uint64_t corrections = player.stats().corrections;
        wiggle(match, player, 60);
        expect_same_place(match, player);
        EXPECT_EQ(player.stats().corrections, corrections) << of_server;
        EXPECT_NE(player.place(), vec3(0));
    }
}

TEST(Clock, AClientKeepsToTheServersTickRate) {
    for (const int rate : {2, 20, 240}) {
        App server({.threads = 1, .tick_rate = static_cast<double>(rate)});
        const std::shared_ptr<Transport> memory = memory_transport();
        ASSERT_TRUE(serve(server, protocol(), {.address = "match", .transport = memory}));
        Player player(protocol(), {.address = "match", .transport = memory}, {});
        std::vector<std::uint64_t> ticks;
        player.app.add_system("count", [&](const Time& time) { ticks.push_back(time.tick); });
        for (int frame = 0; frame < 1200; ++frame) {
            server.frame(tick_seconds);
            player.app.frame(tick_seconds);
        }
        EXPECT_FLOAT_EQ(player.world.singleton<Time>().dt, 1 / static_cast<float>(rate));
        EXPECT_NEAR(static_cast<double>(ticks.back()), 20 * rate + 2 + rate / 30.0, 2 + rate / 30.0);
        EXPECT_EQ(ticks.back() - ticks.front() + 1, ticks.size()) << "the clock is set only once, at " << rate;
    }
}

TEST(LagCompensation, TheServerSeesWhatThePlayerSaw) {
    for (const LinkConditions& link : {LinkConditions(), bad_link}) {
        Match match;
        const Entity crate = match.world.spawn(Crate(), Label{1}, Position(), Velocity{{6, 0, 0}});
        Player& player = match.add(link);
        std::map<std::uint64_t, float> shown;
        player.client().set_input([&](World& world) {
            shown[world.singleton<Time>().tick] = world.get<const Position>(labelled(world, 1)).value.x;
            return Stick{.aim = labelled(world, 1)};
        });
        int shots = 0;
        match.app.add_system("shoot", [&](World& world) {
            const auto seen = shown.find(world.singleton<Time>().tick);
            if (seen == shown.end()) return;
            ++shots;
            EXPECT_EQ(match.peers()[0].input<Stick>().aim, crate);
            EXPECT_NEAR(match.server().seen_by(0, crate).value_or(PastPose()).position.x, seen->second, 0.05);
            EXPECT_GT(world.get<Position>(crate).value.x, seen->second + 0.5F);
        });
        match.play(200);
        EXPECT_GT(shots, 180);
        const Entity newborn = match.world.spawn(Crate(), Position());
        match.play(2);
        EXPECT_FALSE(match.server().seen_by(0, newborn));
    }
}

TEST(LagCompensation, ReachesNoFurtherThanItsLimit) {
    Match match({.max_rewind = 0.1F});
    const Entity crate = match.world.spawn(Crate(), Position(), Velocity{{1, 0, 0}});
    match.add({.round_trip_ms = 400});
    EXPECT_NEAR(match.server().seen_by(0, crate).value_or(PastPose()).position.x,
                match.world.get<Position>(crate).value.x - 0.1, 1e-3);
}

TEST(Prediction, AnInputAtTheEdgeOfItsRangeIsNotRoundedPastIt) {
    Match match;
    Player& player = match.add();
    player.stick.way = {1.496F, 0.106F};
    match.play(30);
    EXPECT_EQ(match.peers().at(0).input<Stick>().way, vec2(1.49F, 0.1F));
    player.stick.way = {2, 0};
    EXPECT_CHECK(match.play(2), "would refuse", "way is too long");
}

TEST(Prediction, AnAvatarGetsAParentThatComesLater) {
    Match match;
    Player& player = match.add();
    ASSERT_TRUE(match.world.set_parent(match.peers()[0].avatar, match.world.spawn(Crate(), Label{1})));
    match.play(30);
    EXPECT_EQ(player.world.get<Parent>(player.self().avatar).entity, labelled(player.world, 1));
    EXPECT_EQ(player.stats().corrections, 0U);
}

TEST(Prediction, AnAvatarsChildrenComeAndGoWithIt) {
    Match match;
    Player& player = match.add({.round_trip_ms = 100});
    for (int life = 0; life < 3; ++life) {
        match.world.destroy(match.peers()[0].avatar);
        const Entity avatar = match.world.spawn(Runner(), Position());
        ASSERT_TRUE(match.world.set_parent(match.world.spawn(Crate()), avatar));
        match.server().set_avatar(0, avatar);
        for (int frame = 0; frame < 40; ++frame) {
            match.play(1);
            if (life == 0) continue;
            ASSERT_EQ(player.world.entity_count(), 2U);
            ASSERT_TRUE(player.world.has<Children>(player.self().avatar));
        }
    }
}

TEST(LagCompensation, GoesTheShortWayRoundAWorldThatWrapsAndNotAlongATeleport) {
    for (const FieldRule& rule : {FieldRule{.period = 100}, FieldRule{.jump = 10}}) {
        Protocol spoken("ring");
        spoken.input<Stick>().entities<Runner>().with<Position>({rule});
        spoken.entities<Crate>({.range = 30, .remembered = true}).with<Position>({rule});
        Match match({}, spoken);
        const Entity crate = match.world.spawn(Crate(), Position{{99, 0, 0}});
        const Player& player = match.add({.round_trip_ms = 90});
        EXPECT_EQ(player.world.query<Crate>().count(), rule.period > 0 ? 1U : 0U) << "range, too, goes the short way";
        for (int frame = 0; frame < 60; ++frame) {
            match.world.get<Position>(crate).value.x = frame % 2 == 0 ? 1 : 99;
            match.play(1);
            EXPECT_LE(
                std::abs(std::remainder(match.server().seen_by(0, crate).value_or(PastPose{vec3(50)}).position.x, 100)),
                1);
        }
        EXPECT_CHECK(static_cast<void>(match.server().seen_by(0, match.peers()[0].avatar)), "Runner", "remembered");
    }
}

TEST(Prediction, ACorrectionAdvancesNothingButTheAvatar) {
    struct Ping {};
    Match match;
    match.app.add_system("shove", [](Query<Runner, Position> runners, const Time& time) {
        if (time.tick % 15 == 0) runners.each([](Runner& /*runner*/, Position& position) { position.value.y += 1; });
    });
    Player& player = match.add({.round_trip_ms = 100});
    const Entity clock = player.world.spawn(Paint());
    int hooks = 0;
    player.world.on_add<Lamp>([&](Entity /*entity*/) { ++hooks; });
    player.app.add_system("local", [=](Lookup<Paint> paints, Commands& commands, EventWriter<Ping>& pings) {
        ++paints[clock].serial;
        commands.spawn(Lamp());
        pings.send({});
    });
    player.app.add_system("chat", [](Client& client, const Time& time) {
        if (time.tick % 10 == 0) client.send(Note{std::to_string(time.tick)}).require();
    });
    EventReader<Ping> pings(player.world);
    EventReader<Received<Note>> notes(match.world);
    int ticks = 0;
    player.app.after_each_tick([&](double /*seconds*/) { ++ticks; });

    wiggle(match, player, 300);
    EXPECT_GT(player.stats().resimulated_ticks, 100U);
    EXPECT_EQ(player.world.get<Paint>(clock).serial, ticks);
    EXPECT_EQ(std::ssize(pings.read()), ticks);
    EXPECT_EQ(hooks, ticks);
    EXPECT_NEAR(static_cast<double>(notes.read().size()), ticks / 10.0, 2);
    EXPECT_EQ(static_cast<int>(player.world.query<Lamp>().count()), ticks);
    match.app.schedule().set_enabled("shove", false);
    expect_same_place(match, player);
}

}  // namespace
