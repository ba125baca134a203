#include <shoal/physics.hpp>
#include <shoal/scene.hpp>

#include "navigation/harness.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace levels;

/// Makes an entity the grandchild of a root that is moved, turned and scaled. Its own (x, y, z) is then at
/// (2z, y, 4 - 2x) in the world.
Entity nest(World& world, Entity entity) {
    const Entity root = world.spawn(Position{{0, 0, 10}}, Rotation{math::angle_axis(math::pi / 2, {0, 1, 0})});
    const Entity middle = world.spawn(Position{{6, 0, 0}}, Scale{{2, 1, 2}});
    world.set_parent(middle, root).require();
    world.set_parent(entity, middle).require();
    return entity;
}

TEST(NavigationHierarchy, AGoalIsWhereItsAncestorsPutIt) {
    Game game;
    add_ground(game.world, 12);
    game.bake();
    World& world = game.world;
    const Entity placed = nest(world, world.spawn(Position{{-1, 0, 3}}));
    const Entity bare = nest(world, world.spawn());
    const Entity under_matrix = world.spawn(Position{{1, 0, 0}}, LocalToWorld{});
    world.set_parent(under_matrix, world.spawn(LocalToWorld::from({-7, 0, 3}))).require();
    for (const auto& [goal, place] :
         {std::pair(placed, vec3(6, 0, 6)), std::pair(bare, vec3(0, 0, 4)), std::pair(under_matrix, vec3(-6, 0, 3))}) {
        for (const bool by_field : {false, true}) {
            const Entity walker = world.spawn(NavAgent{.flow = world.spawn(FlowField{{goal}})}, Position{{0, 0, -3}});
            if (!by_field) world.add(walker, NavDestination{.target = goal});
            game.run(260);
            EXPECT_TRUE(is_near(game.position(walker), place, 0.6F));
            world.destroy(walker);
        }
    }
}

TEST(NavigationHierarchy, AnObstacleIsWhereItsAncestorsPutIt) {
    Game game;
    add_ground(game.world, 12);
    game.bake();
    const Entity crate = nest(game.world, game.world.spawn(NavObstacle{.size = {1, 2, 3}}, Position{{-1, 1, 2}}));
    std::vector<float> stops;
    game.app.schedule().add("look", [&](const NavSpace& space) {
        stops.push_back(space.cast_ray({-10, 0, 6}, {10, 0, 6}).value_or(NavHit()).point.x);
    });
    game.run(1);
    game.position(game.world.get<Parent>(crate).entity).z -= 4;
    game.run(1);
    ASSERT_EQ(stops.size(), 2);
    EXPECT_NEAR(stops[0], 0.1F, 0.51F);
    EXPECT_NEAR(stops[0] - stops[1], 4, 1e-3F);
}

TEST(NavigationHierarchy, ALongChainOfObstaclesEndsWhereItsLinksAddUp) {
    Game game;
    add_ground(game.world, 12);
    game.bake();
    constexpr int links = 4096;
    Entity above = game.world.spawn();
    for (int i = 1; i <= links; ++i) {
        const Entity link = game.world.spawn(NavObstacle{.enabled = i == links}, Position{vec3(8, 1, 0) / 4096.0F});
        game.world.set_parent(link, std::exchange(above, link)).require();
    }
    EXPECT_NEAR(NavSpace(game.world).cast_ray({0, 0, 0}, {11, 0, 0}).value_or(NavHit()).point.x, 6.6F, 0.51F);
}

TEST(NavigationHierarchy, AnAgentThatSomethingElseMovesIsRefusedAndLeftOut) {
    const support::Warnings warnings;
    const support::TempFolder folder;
    Game game;
    World& world = game.world;
    game.app.add_plugin(PhysicsPlugin{});
    add_ground(world, 20);
    game.bake();
    const Entity plain = game.send(false, {-15, 0, 0}, {15, 0, 0});
    const Entity solid = game.send(false, {-15, 0, 5}, {15, 0, 5});
    world.add(solid, Collider{});
    const auto expect_refusal = [&](std::string_view words, const auto& spoil) {
        const Entity agent = game.send(false, {-15, 0, -5}, {15, 0, -5});
        spoil(agent);
        game.run(10);
        EXPECT_EQ(game.position(agent).x, -15);
        EXPECT_TRUE(support::mentions(game.problem(), {words}));
        EXPECT_ERROR(check_navigation(world), words);
        EXPECT_ERROR(save_world(world, folder.path("wrong.save")), words);
        world.destroy(agent);
    };
    expect_refusal("a Collider alone", [&](Entity agent) { world.add(agent, Body{.kinematic = true}); });
    expect_refusal("a Collider alone", [&](Entity agent) { world.add(agent, Body{}); });
    expect_refusal("NavSpace", [&](Entity agent) { world.add(agent, CharacterController{}); });
    expect_refusal("a parent", [&](Entity agent) { world.set_parent(agent, world.spawn()).require(); });
    game.run(1);
    EXPECT_EQ(game.problem(), "");
    EXPECT_GT(game.position(plain).x, -14);
    EXPECT_NEAR(game.position(solid).x, game.position(plain).x, 1e-3F);
}

TEST(NavigationHierarchy, ASceneWithAnAgentThatSomethingElseMovesIsRefused) {
    for (const std::string other : {"Body = {}", "CharacterController = {}", "parent = 'cart'"}) {
        Game game;
        const std::string text = "[entities.cart]\n[entities.guard]\nNavAgent = {}\n" + other;
        EXPECT_ERROR(Scene::parse(text, "guard.toml")->add_to(game.app), "an agent cannot have");
    }
}

}  // namespace
