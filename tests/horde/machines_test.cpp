#include "horde/machines.hpp"

#include "horde/match.hpp"
#include "horde/supplies.hpp"

namespace horde {
namespace {

TEST(HordeDoor, IsWorkedOnlyFromNearbyAndStopsAPlayerWhileShut) {
    Drill drill({0, 0, 0});
    const Entity door = drill.first<Door>();
    drill.press(&Intent::use);
    EXPECT_FALSE(drill.world.get<Door>(door).is_shut);

    drill.move(drill.hero, {0, 0, -4.5F});
    drill.press(&Intent::use);
    drill.run(1);
    drill.intent.move = {0, -1};
    drill.run(1);
    EXPECT_FALSE(is_in_hall(drill.position(drill.hero)));
    drill.press(&Intent::use);
    drill.run(1);
    EXPECT_TRUE(is_in_hall(drill.position(drill.hero)));
}

TEST(HordeDoor, KeepsEnemiesOutUntilTheyHaveBrokenIt) {
    Drill drill({0, 0, -7.2F});
    drill.press(&Intent::use);
    // They start on the terrace, right over the player's head, and must go round.
    for (int i = 0; i < 60; ++i) drill.attacker(vec3(i % 10 * 0.6 - 3, layout::upstairs, -8 - i % 6 * 0.5));
    const Entity door = drill.first<Door>();
    bool has_got_in = false;
    ASSERT_TRUE(drill.run_until(40, [&] {
        for (const auto& enemy : drill.world.singleton<EnemyIndex>().entries())
            has_got_in = has_got_in || is_in_hall(enemy.chest());
        return drill.world.get<Door>(door).is_broken();
    }));
    EXPECT_FALSE(has_got_in);
    EXPECT_EQ(drill.player().health, Player::full_health);

    drill.press(&Intent::use);
    EXPECT_TRUE(drill.run_until(15, [&] { return drill.player().is_down(); }));
    mend_door(drill.world);
    EXPECT_FALSE(drill.world.get<Door>(door).is_broken());
}

TEST(HordeLift, CarriesAPlayerAndACrateUpAndDown) {
    Drill drill(layout::lift + vec3(-0.8F, 0, 0));
    const Entity crate = spawn_crate(drill.world, layout::lift + vec3(0.8F, 0, 0));
    drill.run(6);
    EXPECT_NEAR(drill.feet().y, layout::upstairs, 0.03F);
    EXPECT_NEAR(drill.position(crate).y, layout::upstairs + 0.5F, 0.03F);
    drill.run(5);
    EXPECT_NEAR(drill.feet().y, layout::lift.y, 0.03F);
    EXPECT_NEAR(drill.position(crate).y, layout::lift.y + 0.5F, 0.03F);

    drill.intent.move = {0, -1};
    drill.run(5);
    EXPECT_NEAR(drill.feet().y, layout::upstairs, 0.03F);
    EXPECT_LT(drill.feet().z, layout::lift_exit.z);
}

TEST(HordeLift, CarriesEnemiesOnItsFloorToAPlayerUpstairs) {
    Drill drill(layout::lift_exit + vec3(-2, 0, -2));
    const Entity lift = drill.first<Lift>();
    const Entity enemy = drill.attacker(layout::lift_entry + vec3(0, 0, 1));
    int ticks_aloft = 0;
    ASSERT_TRUE(drill.run_until(9, [&] {
        const vec3 at = drill.position(enemy);
        if (at.y > 0.5F && at.y < layout::upstairs - 0.5F) {
            ++ticks_aloft;
            EXPECT_LT(glm::distance(at, drill.position(lift) + up * (layout::lift_size.y / 2)), 1.3F);
        }
        return drill.player().health < Player::full_health;
    }));
    EXPECT_GT(ticks_aloft, 60);
}

TEST(HordeEnemies, BargeCratesAside) {
    Drill drill({0, 0, -3});
    const Entity crate = spawn_crate(drill.world, {0, 0, 8});
    for (int i = 0; i < 20; ++i) drill.attacker(vec3(i % 4 * 0.6 - 0.9, 0, 11 + i % 5 * 0.6));
    drill.run(3);
    EXPECT_GT(glm::distance(flat(drill.position(crate)), vec2(0, 8)), 1);
}

}  // namespace
}  // namespace horde
