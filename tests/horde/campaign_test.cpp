#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene/save.hpp>
#include <shoal/visual/look.hpp>

#include <set>

#include "horde/boons.hpp"
#include "horde/match.hpp"
#include "horde/warlord.hpp"
#include "horde/waves.hpp"
#include "horde/weapons.hpp"

namespace horde {
namespace {

/// On the open field south of the gate.
constexpr vec3 meadow{0, 0, 30};

/// The health that each of some brutes has lost to one pull of the trigger, towards +z.
std::vector<float> wounds_by(Boon weapon, std::initializer_list<vec3> offsets, int ticks = 1) {
    Drill drill(meadow);
    grant(drill.world, drill.hero, weapon);
    std::vector<Entity> brutes;
    for (const vec3 offset : offsets) brutes.push_back(drill.dummy(meadow + offset, Breed::brute));
    drill.run(0.1F);
    drill.intent.fire = true;
    for (int tick = 0; tick < ticks; ++tick) drill.app.tick();
    std::vector<float> wounds;
    for (const Entity brute : brutes)
        wounds.push_back(traits_of(Breed::brute).health - drill.world.get<Enemy>(brute).health);
    return wounds;
}

TEST(HordeWeapons, EachHasItsOwnReach) {
    const std::vector<float> shotgun = wounds_by(Boon::shotgun, {{0, 0, 3}, {0, 0, 26}});
    EXPECT_TRUE(shotgun[0] > 10 && shotgun[1] == 0) << shotgun[0];
    const std::vector<float> flamer =
        wounds_by(Boon::flamer, {{0, 0, 3}, {1.5F, 0, 6}, {5, 0, 6}, {0, 0, 10}, {0, 0, -3}});
    EXPECT_TRUE(flamer[0] > 0 && flamer[1] > 0 && flamer[2] + flamer[3] + flamer[4] == 0);
    const std::vector<float> lance =
        wounds_by(Boon::lance, {{0, 0, 3}, {0, 0, 6}, {0, 0, 9}, {0, 0, 12}, {0, 0, 24}, {2, 0, 9}});
    EXPECT_EQ(lance, (std::vector<float>{14, 14, 14, 14, 14, 0}));
    EXPECT_EQ(wounds_by(Boon::damage, {{0, 0, 3}})[0], 1.5F);
}

TEST(HordeWeapons, ASwapGoesRoundThoseThatAreOwnedAndAnEmptyOneIsASlowRifle) {
    Drill drill(meadow);
    drill.press(&Intent::swap);
    EXPECT_EQ(drill.player().weapon, Weapon::rifle);
    grant(drill.world, drill.hero, Boon::lance);
    for (const Weapon next : {Weapon::rifle, Weapon::lance}) {
        drill.press(&Intent::swap);
        EXPECT_EQ(drill.player().weapon, next);
    }
    EXPECT_EQ(drill.world.get<const Look>(drill.player().rifle).model, "horde.lance");

    set_held(drill.world, drill.hero, Item::bullets, 3);
    const Entity brute = drill.dummy(meadow + vec3(0, 0, 4), Breed::brute);
    drill.run(0.1F);
    drill.press(&Intent::fire);
    EXPECT_EQ(std::pair(drill.world.get<Enemy>(brute).health, drill.held(Item::bullets)), std::pair(23.0F, 2U));
}

TEST(HordeBoons, APickTakesWhatIsOfferedOnceUntilNoneIsLeft) {
    Drill drill(meadow);
    drill.intent.pick = 1;
    drill.run(0.1F);
    EXPECT_EQ(drill.player().boons, Player().boons) << "none has been earned";

    drill.player().picks = 100;
    EXPECT_LE(offer_for(drill.player(), drill.siege()).at(0), Boon::lance);
    for (std::vector<Boon> offer; !(offer = offer_for(drill.player(), drill.siege())).empty();) {
        EXPECT_EQ(std::set(offer.begin(), offer.end()).size(), offer.size());
        const Player before = drill.player();
        for (const std::size_t pick : {std::size_t{0}, offer.size()}) {
            drill.intent.pick = static_cast<std::uint8_t>(pick);
            drill.run(0.05F);
        }
        ASSERT_EQ(std::pair(drill.player().rank(offer.back()), drill.player().picks),
                  std::pair(before.rank(offer.back()) + 1, before.picks - 1));
    }
    EXPECT_EQ(drill.player().health, 250);
}

TEST(HordeEnemies, ABloaterBurstsOnAPlayerOrAmongItsOwn) {
    Drill drill(meadow);
    drill.attacker(meadow + vec3(3, 0, 0), Breed::bloater);
    EXPECT_TRUE(drill.run_until(3, [&] { return drill.siege().blasts == 1; }));
    EXPECT_TRUE(drill.player().health < 80 && drill.count<Enemy>() == 0 && drill.siege().score == 0);

    const Entity bloater = drill.dummy(meadow + vec3(0, 0, 15), Breed::bloater);
    drill.dummy(meadow + vec3(1, 0, 15));
    drill.run(0.1F);
    wound_enemy(drill.world, bloater, 3, vec3(0), drill.hero);
    drill.run(0.5F);
    EXPECT_EQ(std::pair(drill.player().kills, drill.siege().score), std::pair(2U, std::uint64_t{40}));
}

TEST(HordeEnemies, AWarlordsSlamRaisesRunnersAndMissesAPlayerWhoJumps) {
    for (const bool jumps : {false, true}) {
        Drill drill(meadow);
        const Entity lord = spawn_warlord(drill.world, meadow + vec3(5.5F, 0, 0), 5);
        const auto windup = [&] { return drill.world.get<const Warlord>(lord).windup; };
        ASSERT_TRUE(drill.run_until(3, [&] { return windup() > 0 && windup() < 0.2F; }));
        drill.intent.jump = jumps;
        drill.run(0.25F);
        EXPECT_EQ(std::pair(drill.player().health, drill.count<Enemy>()),
                  std::pair(jumps ? 100.0F : 60.0F, std::size_t{9}));
    }
}

TEST(HordeSiege, AWaveWaitsForItsWarlordAndEarnsPointsAndAPick) {
    Match match({.enemies = 250, .wave = warlord_waves});
    ASSERT_TRUE(match.run_until(5, [&] { return match.count<Warlord>() == 1; }));
    const Entity lord = match.first<Warlord>();
    match.world.get<NavAgent>(lord).speed = 0;
    match.world.destroy(match.world.query<With<Enemy>, Without<Warlord>>());
    match.run(2);
    EXPECT_EQ(match.siege().phase, Phase::assault);
    wound_enemy(match.world, lord, 1e6F, vec3(0), match.first<Player>());
    ASSERT_TRUE(match.run_until(1, [&] { return match.siege().phase == Phase::respite; }));
    EXPECT_EQ(match.siege().score, 5000U + 2500);
    match.run(1);
    match.world.query<const Player>().each([](const Player& player) {
        EXPECT_EQ(std::pair(std::ranges::count(player.boons, 1), player.picks), std::pair(std::ptrdiff_t{1}, 0U));
    });
}

TEST(HordeSiege, ALobbyWaitsForEveryPersonAndThenTakesTheRulesAsTheyAre) {
    Match match({.enemies = 10, .lobby = true});
    match.run(5);
    EXPECT_EQ(match.siege().phase, Phase::lobby);

    int ready = 1;
    match.world.singleton<LocalPlayers>().count = 2;
    match.world.singleton<ControlSource>().read = [&](const World& /*world*/, const PlayerControls& controls) {
        return Intent{.ready = controls.player < ready};
    };
    match.run(1);
    EXPECT_EQ(match.siege().phase, Phase::lobby);
    match.world.singleton<Rules>().enemies = 4;
    ready = 2;
    EXPECT_TRUE(match.run_until(4, [&] { return match.siege().phase == Phase::assault; }));
    EXPECT_EQ(match.count<Enemy>(), 4U);
}

TEST(HordeSiege, ALateFightHasTheSameBitsOnAnyThreadsAndSimdAndAfterASnapshotOrASave) {
    const Rules rules{.enemies = 300, .wave = 10};
    const auto arm = [](Match& match) { match.world.query<Player>().each([](Player& player) { player.picks = 12; }); };
    Match plain(rules, 3, 1, SimdTarget::available().back());
    Match wide(rules, 3, 3);
    arm(plain);
    arm(wide);
    EXPECT_EQ(plain.run(14), wide.run(14));
    EXPECT_EQ(wide.count<Warlord>(), 1U);

    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(wide.world));
    const std::string save = *save_to_memory(wide.world);
    const std::uint64_t later = wide.run(6);
    snapshot.restore(wide.world);
    EXPECT_EQ(wide.run(6), later);
    Match loaded({.enemies = 0});
    ASSERT_TRUE(SaveFile::parse(save, "a")->load_into(loaded.world));
    EXPECT_EQ(loaded.run(6), later);
}

}  // namespace
}  // namespace horde
