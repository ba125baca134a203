#include "horde/match.hpp"
#include "horde/supplies.hpp"

namespace horde {
namespace {

TEST(HordePlayer, RunsUpEachStairAndRamp) {
    Drill drill(vec3(0));
    const std::pair<vec3, vec2> climbs[] = {
        {{-11, 0, -1}, {0, -1}}, {{11, 0, 2}, {0, -1}}, {{4, 0, 14.5F}, {1, 0}}, {{32, 0, 3.5F}, {-1, 0}}};
    for (const auto& [foot, way] : climbs) {
        drill.move(drill.hero, foot);
        drill.intent.move = way;
        EXPECT_TRUE(drill.run_until(2.5F, [&] { return drill.feet().y > layout::upstairs - 0.01F; })) << foot.x;
    }
}

TEST(HordePlayer, JumpsOntoACrateAndCannotLeaveTheField) {
    Drill drill(vec3(0));
    const Entity crate = spawn_crate(drill.world, {0, 0, 2.2F});
    drill.run(0.1F);
    drill.intent.move = {0, 0.6F};
    drill.press(&Intent::jump);
    EXPECT_TRUE(drill.run_until(1, [&] { return drill.world.get<CharacterController>(drill.hero).ground == crate; }));

    drill.move(drill.hero, {55, 0, 55});
    drill.intent.move = {1, 1};
    drill.run(3);
    EXPECT_NEAR(drill.feet().x, layout::field, 0.5F);
    EXPECT_NEAR(drill.feet().z, layout::field, 0.5F);
}

TEST(HordeInventory, TakesWhatFitsFromAPickupAndLeavesTheRest) {
    Drill drill(vec3(0));
    set_held(drill.world, drill.hero, Item::bullets, 0);
    set_held(drill.world, drill.hero, Item::grenades, traits_of(Item::grenades).limit - 1);
    EXPECT_EQ(drill.world.targets<Holds>(drill.hero).size(), 2U);
    const Entity bullets = spawn_pickup(drill.world, Item::bullets, {0, 0, 3});
    const Entity grenades = spawn_pickup(drill.world, Item::grenades, {0, 0, 6});
    const Entity untouched = spawn_pickup(drill.world, Item::medkits, {2, 0, 3});
    drill.intent.move = {0, 1};
    drill.run(1.5F);
    EXPECT_EQ(drill.world.targets<Holds>(drill.hero).size(), 3U);
    EXPECT_EQ(drill.held(Item::bullets), traits_of(Item::bullets).bundle);
    EXPECT_EQ(drill.held(Item::grenades), traits_of(Item::grenades).limit);
    EXPECT_FALSE(drill.world.alive(bullets));
    EXPECT_EQ(count_held(drill.world, grenades, Item::grenades), 1U);
    EXPECT_EQ(count_held(drill.world, untouched, Item::medkits), 1U);
}

TEST(HordeInventory, GivesAPickupToOnlyOneOfTwoWhoTouchIt) {
    Drill drill(vec3(0), 2);
    const Entity other = player_in(drill.world, 1);
    drill.move(other, vec3(0));
    spawn_pickup(drill.world, Item::medkits, vec3(0));
    drill.run(0.2F);
    EXPECT_EQ(drill.held(Item::medkits) + count_held(drill.world, other, Item::medkits), 3U);
}

TEST(HordeInventory, SpendsAMedkitOnlyOnAWound) {
    Drill drill(vec3(0));
    drill.press(&Intent::heal);
    EXPECT_EQ(drill.held(Item::medkits), 1U);
    drill.player().health = 10;
    drill.press(&Intent::heal);
    drill.press(&Intent::heal);
    EXPECT_EQ(std::pair(drill.player().health, drill.held(Item::medkits)), std::pair(70.0F, 0U));
}

TEST(HordePlayer, IsStruckDownAndHelpedUpByAFriend) {
    Drill drill(vec3(0), 2);
    const Entity other = player_in(drill.world, 1);
    drill.move(other, {0, 0, 40});
    drill.attacker({3, 0, 0}, Breed::brute);
    ASSERT_TRUE(drill.run_until(20, [&] { return drill.player().is_down(); }));
    drill.world.destroy(drill.world.query<With<Enemy>>());
    drill.run(1);

    const vec3 fell = drill.feet();
    drill.intent = {.move = {1, 0}, .fire = true, .heal = true};
    drill.run(3);
    EXPECT_TRUE(drill.player().is_down());
    EXPECT_LT(glm::distance(drill.feet(), fell), 0.01F);
    EXPECT_EQ(drill.siege().shots, 0U);

    drill.move(other, fell + vec3(1, 0, 0));
    EXPECT_FALSE(drill.run_until(Player::revive_time - 0.2F, [&] { return !drill.player().is_down(); }));
    EXPECT_TRUE(drill.run_until(0.4F, [&] { return !drill.player().is_down(); }));
}

}  // namespace
}  // namespace horde
