#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene/save.hpp>

#include "horde/match.hpp"
#include "horde/waves.hpp"
#include "horde/weapons.hpp"
#include "support/temp_folder.hpp"

namespace horde {
namespace {

/// With one player, the whole horde has to get up to the terrace.
TEST(HordePeace, NearlyAllOfTheHordeArrivesAndNoneFalls) {
    for (const auto& [seed, players] : {std::pair(1, 4), std::pair(2, 4), std::pair(3, 1)}) {
        Match match({.enemies = 2000, .peaceful = true, .players = players}, seed);
        match.run_until(90, [&] { return match.siege().arrived >= 1900; });
        const Siege& siege = match.siege();
        EXPECT_GE(siege.arrived, 1900U) << seed;
        EXPECT_EQ(siege.arrived + match.count<Enemy>(), 2000U) << seed;
        EXPECT_EQ(siege.fallen + siege.kills + siege.shots, 0U) << seed;
        match.world.query<const Player, const Position>().each([&](const Player& player, const Position& position) {
            EXPECT_EQ(player.health, Player::full_health);
            EXPECT_LT(glm::distance(feet_of(position.value), layout::posts[player.seat]), 0.1F) << seed;
        });
    }
}

TEST(HordePeace, CountsAnEnemyThatLeavesTheLevel) {
    Match match({.enemies = 3, .peaceful = true});
    match.world.get<Position>(match.first<Enemy>()).value.y = -5;
    match.app.tick();
    EXPECT_EQ(std::pair(match.siege().fallen, match.siege().arrived), std::pair(std::uint64_t{1}, std::uint64_t{0}));
}

TEST(HordeSiege, TheComputerFightsThroughWavesThatGrow) {
    Match match({});
    const Siege& siege = match.siege();
    std::uint32_t last_wave_size = 0;
    for (std::uint32_t wave = 1; wave <= 3; ++wave) {
        ASSERT_TRUE(match.run_until(respite_time + 1, [&] { return siege.phase == Phase::assault; }));
        EXPECT_EQ(std::pair(siege.wave, match.count<Enemy>()), std::pair(wave, std::size_t{2000}));
        EXPECT_GT(siege.attackers, last_wave_size + 100);
        last_wave_size = siege.attackers;
        const std::uint64_t kills = siege.kills;
        ASSERT_TRUE(match.run_until(longest_assault + 1, [&] { return siege.phase == Phase::respite; }));
        EXPECT_GT(siege.kills - kills, last_wave_size * 9 / 10);
    }
    match.world.query<const Player>().each([](const Player& player) { EXPECT_GT(player.kills, 20U) << player.seat; });
    EXPECT_TRUE(siege.blasts > 0 && siege.pickups > 0);
    EXPECT_EQ(siege.defeats + siege.fallen, 0U);
}

TEST(HordeSiege, TheComputerCrossesTheKeepToHelpAFriendUp) {
    Drill drill({-5, 0, -12}, 3);
    drill.player().health = 0;
    drill.world.singleton<LocalPlayers>().count = 2;
    EXPECT_TRUE(drill.run_until(15, [&] { return !drill.player().is_down(); }));
}

TEST(HordeSiege, IsLostWhenAllAreDownAndBeginsAgainWhenAsked) {
    Match match({.enemies = 200, .players = 1, .wave = 7});
    const std::size_t props = match.count<Prop>();
    const std::size_t things = match.count<LocalToWorld>();
    Intent intent{.restart = true};
    match.world.singleton<ControlSource>().read = [&](const World&, const PlayerControls&) { return intent; };
    ASSERT_TRUE(match.run_until(40, [&] { return match.siege().phase == Phase::lost; }));
    intent.restart = false;
    match.run(8);
    EXPECT_EQ(std::pair(match.siege().phase, match.siege().defeats), std::pair(Phase::lost, 1U));

    intent.restart = true;
    match.app.tick();
    EXPECT_EQ(std::pair(match.siege().phase, match.siege().wave), std::pair(Phase::respite, 7U));
    EXPECT_EQ(std::pair(match.count<Prop>(), match.count<LocalToWorld>()), std::pair(props, things));
    EXPECT_EQ(match.world.get<Player>(match.first<Player>()).health, Player::full_health);

    // With nobody at the keys, the computer asks.
    match.world.singleton<ControlSource>().read = {};
    match.world.get<Player>(match.first<Player>()).health = 0;
    match.run(1);
    EXPECT_TRUE(match.run_until(7, [&] { return match.siege().phase == Phase::respite; }));
}

TEST(HordeState, AFightHasOneHashOnAnyThreadsAndTargetAndAcrossASnapshotAndASave) {
    // Over 2,048 enemies, so that their systems run in parallel.
    const support::TempFolder folder;
    Match first({.enemies = 2200, .wave = 7});
    first.run(12);
    ASSERT_TRUE(first.count<Corpse>() > 0);
    spawn_grenade(first.world, {0, 2, 15}, {0, 3, 8}, player_in(first.world, 0));
    ASSERT_TRUE(save_world(first.world, folder.path("fight.save")));
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(first.world));
    const Siege before = first.siege();
    const std::uint64_t expected = first.run(3);
    EXPECT_TRUE(first.siege().kills > before.kills && first.siege().blasts > before.blasts);

    snapshot.restore(first.world);
    EXPECT_EQ(first.run(3), expected);
    snapshot.restore(first.world);
    first.world.drop_caches();
    first.world.singleton<EnemyIndex>() = {};
    EXPECT_EQ(first.run(3), expected);

    int threads = 1;
    for (const SimdTarget simd : SimdTarget::available()) {
        Match loaded({.enemies = 5, .players = 2}, 9, ++threads, simd);
        ASSERT_TRUE(load_world(loaded.world, folder.path("fight.save")));
        EXPECT_EQ(loaded.run(3), expected) << simd.name();
    }
}

TEST(HordeState, ASaveWithAValueThatIsUsedAsAnIndexOutOfRangeIsRefused) {
    const support::TempFolder folder;
    Match match({.enemies = 1});
    const auto expect_refused = [&](auto& field, auto wrong, std::string_view words) {
        const auto right = std::exchange(field, wrong);
        const Status saved = save_world(match.world, folder.path("a.save"));
        field = right;
        ASSERT_FALSE(saved) << words;
        EXPECT_NE(saved.error().message.find(words), std::string::npos) << saved.error().message;
    };
    expect_refused(match.world.get<Player>(match.first<Player>()).seat, 4U, "seat");
    expect_refused(match.world.get<Enemy>(match.first<Enemy>()).breed, Breed{5}, "breed");
    expect_refused(match.world.get<Player>(match.first<Player>()).weapon, Weapon{4}, "weapon");
    expect_refused(match.world.get<ItemKind>(match.first<ItemKind>()).item, Item{3}, "item");
    expect_refused(match.world.singleton<Rules>().players, 5, "players");
}

}  // namespace
}  // namespace horde
