#include "prediction/range.hpp"

namespace {

using namespace field;

std::size_t shots_in(const World& world) { return world.query<With<Shot>>().count(); }

Entity only_shot(const World& world) {
    Entity found;
    world.query<With<Shot>>().each([&](Entity entity) { found = entity; });
    EXPECT_EQ(shots_in(world), 1U);
    return found;
}

/// Fires once, and returns the shot that the client has in the same frame.
Entity fire_once(Range& range, Player& player) {
    player.stick.mood = Mood::cross;
    do range.play(1);
    while (ticks_in_frame(player) == 0);
    player.stick.mood = Mood::calm;
    return only_shot(player.world);
}

/// Adds a wall that only one side knows, and that does something to each shot that passes it.
void add_wall(App& app, float z, void (*hit)(Commands&, Entity)) {
    app.add_system("wall", [=](Query<const Position, With<Shot>> shots, Commands& commands) {
        shots.each([&](Entity shot, const Position& place) {
            if (place.value.z == z) hit(commands, shot);
        });
    });
}

TEST(PredictedSpawns, AShotIsThereAtOnceKeepsItsHandleAndEndsOnce) {
    for (const LinkConditions& link : {LinkConditions(), bad_link}) {
        Range range;
        Player& player = range.enter(link);
        const Player& other = range.enter(bad_link);
        int added = 0;
        player.world.on_add<Shot>([&](Entity /*entity*/) { ++added; });
        const Entity shot = fire_once(range, player);
        EXPECT_EQ(shots_in(range.world), 0U);
        for (int frame = 0; frame < 70; ++frame) {
            const float z = player.world.get<const Position>(shot).value.z;
            range.play(1);
            ASSERT_EQ(only_shot(player.world), shot);
            ASSERT_EQ(player.world.get<const Position>(shot).value.z,
                      z + shot_step * static_cast<float>(ticks_in_frame(player)));
        }
        EXPECT_EQ(player.world.get<const Shot>(shot).shooter, player.self().avatar);
        EXPECT_TRUE(other.world.has<Interpolated>(only_shot(other.world)));
        EXPECT_FALSE(other.world.has<PredictedSpawn>(only_shot(other.world)));

        ASSERT_TRUE(range.play_until([&] { return shots_in(player.world) == 0; }));
        EXPECT_EQ(shots_in(range.world), 1U) << "its end is predicted too";
        range.play(90);
        EXPECT_EQ(added, 1);
        EXPECT_EQ(shots_in(other.world), 0U);
        EXPECT_EQ(player.stats().corrections, 0U);
    }
}

TEST(PredictedSpawns, NoneIsDoubledOrReplacedAmongConstantCorrections) {
    for (const LinkConditions& link : {bad_link, awful_link}) {
        Range range;
        Player& player = range.enter(link);
        range.world.get<Gun>(range.avatar_of(player)).pellets = 3;
        range.play(60);
        range.app.add_system("shove", [](Query<Position, With<Runner>> runners, const Time& time) {
            if (time.tick % 5 == 0) runners.each([](Position& place) { place.value.y += 0.01F; });
        });
        std::map<int, Entity> handles;
        for (int frame = 0; frame < 500; ++frame) {
            player.stick = {{1, 0}, frame < 360 ? Mood::cross : Mood::calm};
            range.play(1);
            player.world.query<const Shot>().each([&](Entity entity, const Shot& shot) {
                ASSERT_EQ(handles.emplace(shot.number, entity).first->second, entity) << shot.number;
            });
        }
        EXPECT_GT(player.stats().corrections, 50U);
        EXPECT_GE(handles.size(), 170U);
        EXPECT_EQ(std::ssize(handles), range.world.get<Gun>(range.avatar_of(player)).fired);
        EXPECT_EQ(player.world.entity_count(), 1U);
    }
}

TEST(PredictedSpawns, OneThatTheServerNeverMadeIsRemoved) {
    Range range;
    Player& player = range.enter(bad_link);
    range.world.get<Gun>(range.avatar_of(player)).jammed = true;
    const Entity shot = fire_once(range, player);
    range.play(30);
    EXPECT_FALSE(player.world.alive(shot));

    // A shot of which nothing else tells is removed too.
    const Entity stray = player.world.spawn(Shot{.ticks_left = 1000}, Position(), PredictedSpawn{0});
    range.play(4);
    EXPECT_TRUE(player.world.alive(stray));
    range.play(30);
    EXPECT_EQ(player.world.entity_count(), 1U);

    player.world.spawn(Lamp(), PredictedSpawn{0});
    EXPECT_CHECK(range.play(2), "PredictedSpawn", "Protocol::entities");
}

TEST(PredictedSpawns, OneThatTheServerMakesALittleLaterMergesAllTheSame) {
    Range range;
    Player& player = range.enter({.round_trip_ms = 150});
    player.stick.mood = Mood::cross;
    range.play(1);
    const Entity shot = only_shot(player.world);
    const std::uint64_t tick = player.world.singleton<Time>().tick - 1;
    range.app.add_system("delay", [&](Query<Gun> guns, const Time& time) {
        guns.each([&](Gun& gun) { gun.cooldown = time.tick == tick - 1 ? 4 : gun.cooldown; });
    });
    range.play(4);
    player.stick = {};
    for (int frame = 0; frame < 60; ++frame) {
        const float z = player.world.get<const Position>(shot).value.z;
        range.play(1);
        ASSERT_EQ(only_shot(player.world), shot);
        ASSERT_NEAR(player.world.get<const Position>(shot).value.z - z, shot_step, shot_step / 2);
    }
    EXPECT_EQ(player.stats().corrections, 1U);
}

TEST(PredictedSpawns, OneThatOnlyACorrectionRevealsAppearsOnce) {
    Range range;
    Player& player = range.enter({.round_trip_ms = 150});
    range.world.get<Gun>(range.avatar_of(player)).jammed = true;
    range.play(30);
    range.world.get<Gun>(range.avatar_of(player)).jammed = false;
    player.stick.mood = Mood::cross;
    range.play(2);
    player.stick = {};
    EXPECT_EQ(shots_in(player.world), 0U);
    ASSERT_TRUE(range.play_until([&] { return shots_in(player.world) > 0; }, 15));
    const Entity shot = only_shot(player.world);
    range.play(40);
    EXPECT_EQ(only_shot(player.world), shot);
    EXPECT_EQ(player.world.get<const Shot>(shot).shooter, player.self().avatar);
}

TEST(PredictedSpawns, ADestructionThatTheClientMissedOrMadeUpIsCorrected) {
    const auto destroy = [](Commands& commands, Entity shot) { commands.destroy(shot); };
    const auto disable = [](Commands& commands, Entity shot) { commands.set_enabled(shot, false); };
    // The near wall is hit before the server's shot has arrived, and the far one after.
    for (const float z : {0.5F, 8.0F}) {
        SCOPED_TRACE(z);
        Range missed;
        Player& unaware = missed.enter(bad_link);
        add_wall(missed.app, z, destroy);
        fire_once(missed, unaware);
        missed.play(static_cast<int>(z / shot_step) + 30);
        EXPECT_EQ(unaware.world.entity_count(), 1U);

        for (const bool keeps_handle : {false, true}) {
            Range range;
            Player& player = range.enter(bad_link);
            add_wall(player.app, z, keeps_handle ? +disable : +destroy);
            const Entity shot = fire_once(range, player);
            ASSERT_TRUE(range.play_until([&] { return shots_in(player.world) == 0; }, 40));
            range.play(30);
            EXPECT_EQ(only_shot(player.world) == shot, keeps_handle);
            EXPECT_EQ(player.stats().corrections, 1U);
            range.play(120);
            EXPECT_EQ(player.world.entity_count(), 1U);
        }
    }
}

TEST(PredictedSpawns, AShotThatEndsBeforeItIsConfirmedNeverComesBack) {
    for (const float z : {shot_step, 4 * shot_step}) {
        Range range;
        Player& player = range.enter(bad_link);
        for (App* app : {&range.app, &player.app})
            add_wall(*app, z, [](Commands& commands, Entity shot) { commands.destroy(shot); });
        int added = 0;
        player.world.on_add<Shot>([&](Entity /*entity*/) { ++added; });
        for (int frame = 0; frame < 200; ++frame) {
            player.stick.mood = frame < 150 ? Mood::cross : Mood::calm;
            if (frame % 7 == 0) range.world.get<Position>(range.avatar_of(player)).value.y += 1;
            range.play(1);
        }
        EXPECT_EQ(added, range.world.get<Gun>(range.avatar_of(player)).fired);
        EXPECT_EQ(player.world.entity_count(), 1U);
    }
}

TEST(PredictedSpawns, MayPassToInterpolationAndDoSoWhereThereIsNoRoom) {
    Range range;
    Player& player = range.enter(bad_link);
    const Entity shot = fire_once(range, player);
    range.play(30);
    range.server().stop_predicting(0, only_shot(range.world));
    range.play(30);
    EXPECT_EQ(only_shot(player.world), shot);
    EXPECT_TRUE(player.world.has<Interpolated>(shot));

    range.world.get<Gun>(range.avatar_of(player)).pellets = 150;
    range.play(90);
    player.stick.mood = Mood::cross;
    range.play(2);
    player.stick = {};
    range.play(50);
    EXPECT_EQ(shots_in(player.world), 150U);
    EXPECT_EQ(player.stats().predicted, max_predicted_entities + 1);
}

}  // namespace
