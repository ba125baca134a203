#include "horde/weapons.hpp"

#include <shoal/animation.hpp>

#include "horde/corpses.hpp"
#include "horde/match.hpp"
#include "horde/supplies.hpp"

namespace horde {
namespace {

TEST(HordeRifle, WoundsTheNearestThreeInLineAndSpendsABullet) {
    Drill drill(vec3(0));
    std::vector<Entity> line;
    for (const float z : {9.0F, 3.0F, 7.0F, 5.0F}) line.push_back(drill.dummy({0, 0, z}));
    const Entity aside = drill.dummy({1, 0, 4});
    const Entity behind = drill.dummy({0, 0, -3});
    const std::uint32_t bullets = drill.held(Item::bullets);
    drill.intent.aim = glm::normalize(vec3(0, -0.07F, 1));
    drill.press(&Intent::fire);

    const auto health = [&](Entity enemy) { return drill.world.get<Enemy>(enemy).health; };
    EXPECT_EQ((std::array{health(line[1]), health(line[3]), health(line[2])}), (std::array{1.0F, 1.0F, 1.0F}));
    EXPECT_EQ((std::array{health(line[0]), health(aside), health(behind)}), (std::array{2.0F, 2.0F, 2.0F}));
    EXPECT_EQ(drill.held(Item::bullets), bullets - 1);

    drill.run(0.2F);
    drill.press(&Intent::fire);
    EXPECT_EQ(drill.player().kills, 3U);
    EXPECT_EQ(std::pair(drill.count<Enemy>(), drill.count<Corpse>()), std::pair(std::size_t{3}, std::size_t{3}));
    drill.run(6);
    EXPECT_EQ(drill.count<Corpse>(), 0U);
}

TEST(HordeRifle, IsStoppedByWallsAndCratesAndSetsOffPowder) {
    Drill drill({0, 0, 0});
    const Entity outside = drill.dummy({24, 0, -8});
    const Entity sheltered = drill.dummy({0, 0, 9});
    const Entity crate = spawn_crate(drill.world, {0, 0, 7});
    const Entity powder = spawn_powder(drill.world, {-12, 0, 0});
    for (const vec3 at : {vec3(24, 1, -8), vec3(0, 0.7F, 7), vec3(-12, 0.6F, 0)}) {
        drill.intent.aim = glm::normalize(at - eyes_of(drill.position(drill.hero)));
        drill.press(&Intent::fire);
        drill.run(0.5F);
    }
    EXPECT_EQ(drill.world.get<Enemy>(outside).health + drill.world.get<Enemy>(sheltered).health, 4);
    EXPECT_GT(drill.position(crate).z, 7.02F);
    EXPECT_FALSE(drill.world.alive(powder));
    EXPECT_EQ(drill.siege().blasts, 1U);
}

TEST(HordeRifle, FiresSlowlyWithNoBullets) {
    Drill drill(vec3(0));
    set_held(drill.world, drill.hero, Item::bullets, 20);
    drill.intent.fire = true;
    drill.run(2);
    EXPECT_EQ(std::pair(drill.siege().shots, drill.held(Item::bullets)), std::pair(std::uint64_t{20}, 0U));
    drill.run(2);
    EXPECT_EQ(drill.siege().shots, 26U);
}

TEST(HordeGrenade, KillsTheNearThrowsTheFarAndScattersCrates) {
    Drill drill({0, 0, -3});
    const vec3 middle(3, 0, 7);
    const Entity near = drill.dummy(middle + vec3(0, 0, 1.5F));
    const Entity far = drill.dummy(middle + vec3(-4.5F, 0, 0));
    const Entity safe = drill.dummy(middle + vec3(7, 0, 0));
    const Entity crate = spawn_crate(drill.world, middle + vec3(2, 0, 0));
    const Entity still = spawn_crate(drill.world, middle + vec3(0, 0, -7));
    spawn_grenade(drill.world, middle + up * 0.15F, vec3(0), drill.hero);
    ASSERT_TRUE(drill.run_until(2, [&] { return drill.siege().blasts == 1; }));
    drill.run(0.3F);
    EXPECT_FALSE(drill.world.alive(near));
    EXPECT_EQ(drill.player().kills, 1U);
    EXPECT_GT(drill.position(far).y, 0.3F);
    EXPECT_GT(drill.position(crate).y, 1.2F);

    drill.run(2);
    EXPECT_LT(drill.position(far).x, middle.x - 7);
    EXPECT_NEAR(drill.position(far).y, 0, 0.05F);
    EXPECT_GT(drill.position(crate).x, middle.x + 6);
    EXPECT_NEAR(drill.position(safe).x, middle.x + 7, 0.01F);
    EXPECT_NEAR(drill.position(still).z, middle.z - 7, 0.01F);
}

TEST(HordeGrenade, SparesThoseBehindAWallAndPlayersAndSetsOffPowder) {
    Drill drill({13, 0, 5});
    const Entity outside = drill.dummy({20.1F, 0, -3});
    const Entity powder = spawn_powder(drill.world, {15, 0, 0.5F});
    spawn_grenade(drill.world, {15.5F, 0.15F, -3}, vec3(0), drill.hero);
    drill.run(2.5F);
    EXPECT_FALSE(drill.world.alive(powder));
    EXPECT_EQ(drill.siege().blasts, 2U);
    EXPECT_EQ(drill.world.get<Enemy>(outside).health, 2);
    EXPECT_EQ(drill.player().health, Player::full_health);
    EXPECT_GT(drill.feet().z, 5.1F);
}

TEST(HordeGrenade, ComesFromTheInventoryAndGoesOffOnTheEnemyThatItHits) {
    Drill drill({0, 0, -2});
    set_held(drill.world, drill.hero, Item::grenades, 1);
    for (int z = 3; z < 14; ++z) drill.dummy(vec3(0, 0, z));
    drill.intent.aim = glm::normalize(vec3(0, -0.15F, 1));
    drill.press(&Intent::grenade);
    EXPECT_TRUE(drill.run_until(1, [&] { return drill.player().kills >= 5; }));
    drill.run(1);
    drill.press(&Intent::grenade);
    EXPECT_EQ(std::pair(drill.count<Explosive>(), drill.held(Item::grenades)), std::pair(std::size_t{0}, 0U));
}

TEST(HordeRifle, AHeroAimsItsRifleWhileItRuns) {
    Drill drill({0, 0, 8});
    const auto rifle = [&] { return drill.world.get<const LocalToWorld>(drill.player().rifle).value; };
    drill.intent = {.move = {1, 0}, .aim = glm::normalize(vec3(0, 0.5F, 1))};
    drill.run(0.3F);
    EXPECT_LT(rifle()[2].y, 0) << "it is carried low";
    drill.intent.fire = true;
    drill.run(0.4F);
    const Entity figure = drill.first<Figure>();
    float stride = 0;
    for (int tick = 0; tick < 20; ++tick) {
        drill.app.tick();
        const auto bone = [&](const char* name) { return (*bone_to_world(drill.world, figure, name))[3]; };
        stride = std::max(stride, glm::distance(bone("left foot"), bone("right foot")));
        EXPECT_GT(glm::dot(rifle()[2], drill.intent.aim), 0.985F);
        EXPECT_LT(glm::distance(rifle()[3], bone("right hand")) + glm::distance(rifle()[3], bone("left hand")), 0.35F);
    }
    EXPECT_GT(stride, 0.6F);
}

TEST(HordeCorpses, TheDeadWhoAreNearestToAPlayerFallAsRagdolls) {
    Drill drill({0, 0, 8});
    for (int i = 20; i > 0; --i) drill.world.get<Enemy>(drill.dummy({0.3F * static_cast<float>(i), 0, 9})).health = 0;
    drill.app.tick();
    const std::size_t falling = drill.count<Ragdoll>();
    EXPECT_TRUE(falling > 4 && falling <= max_ragdolls && drill.count<Corpse>() == 20) << falling;
    drill.world.query<const Position, With<Ragdoll>>().each(
        [&](const Position& position) { EXPECT_LT(position.value.x, 0.3F * (static_cast<float>(falling) + 0.5F)); });
    drill.run(2.5F);
    EXPECT_EQ(drill.count<Joint>(), 0U) << "they lie still by now, at no cost";
    for (const Entity corpse : drill.world.query<With<Ragdoll>>().entities())
        EXPECT_NEAR((*bone_to_world(drill.world, corpse, "head"))[3].y, 0.3F, 0.45F);
}

}  // namespace
}  // namespace horde
