#include <shoal/physics.hpp>

#include "navigation/harness.hpp"
#include "navigation/mesh/mesh.hpp"

namespace {

using namespace levels;

TEST(Tessellation, EachSolidIsClosedFacesOutwardsAndLiesOnItsCollider) {
    Random random(3);
    for (const Shape shape : {Shape::sphere, Shape::capsule, Shape::box, Shape::cylinder, Shape::hull}) {
        World world;
        const vec3 center = random.in_box(vec3(-5), vec3(5));
        const Entity entity = world.spawn(Collider{.shape = shape}, Position{center}, Scale{{-2, 3, 1}},
                                          Rotation{math::angle_axis(1, random.direction())});
        if (shape == Shape::hull)
            world.add(entity, CollisionMesh{{{-1, -1, -1}, {1, -1, -1}, {1, -1, 1}, {-1, -1, 1}, {0, 1, 0}}});
        const Space space(world);
        vec3 sum(0);
        float area = 0;
        each_static_piece(world, Bounds::around(vec3(0), vec3(20)), [&](const StaticPiece& piece) {
            EXPECT_TRUE(piece.is_solid);
            for (const auto& [a, b, c] : piece.triangles) {
                const vec3 normal = glm::cross(b - a, c - a);
                EXPECT_GE(glm::dot(normal, a - center), -1e-5F);
                EXPECT_NEAR(space.nearest(a).distance, 0, 1e-4F);
                sum += normal;
                area += glm::length(normal) / 2;
            }
        });
        EXPECT_LT(glm::length(sum), 1e-3F);
        EXPECT_GT(area, 12);
    }
}

TEST(Tessellation, OnlyStaticSolidCollidersOfTheMaskAndTheRegionComeInTheOrderOfTheirKeys) {
    World world;
    const Entity second = world.spawn(Collider{}, SortKey{2});
    const Entity first = world.spawn(Collider{.shape = Shape::plane}, SortKey{1});
    world.spawn(Collider{.trigger = true});
    world.spawn(Collider{.layers = 2});
    world.spawn(Collider{.shape = Shape::capsule}, CharacterController{});
    world.spawn(Collider{}, Position{{50, 0, 0}});
    world.spawn(Collider{}, Body{.kinematic = true});
    std::vector<Entity> seen;
    const auto note = [&](const StaticPiece& piece) { seen.push_back(piece.entity); };
    each_static_piece(world, Bounds::around(vec3(0), vec3(5)), note, {.mask = 1});
    EXPECT_EQ(seen, (std::vector{first, second}));
    EXPECT_CHECK(each_static_piece(world, {}, note), "finite region");
}

TEST(Bake, TheMeshLiesOnTheCollidersAndKeepsItsDistanceFromThem) {
    Game game;
    const Keep keep(game.world);
    game.world.destroy(keep.door);
    const Space colliders(game.world);
    const NavSpace space(game.world);
    Random random(1);
    int upstairs = 0;
    for (int i = 0; i < 3000; ++i) {
        const vec3 point = space.nearest(random.in_box({-20, 0, -20}, {20, 4, 20})).value_or(vec3(NAN));
        const Hit ground = colliders.cast_ray({point + vec3(0, 1, 0), {0, -1, 0}});
        const bool is_on_a_slope = point.x > -4.5F && point.x < 7.5F && std::abs(std::abs(point.z) - 8) < 3;
        ASSERT_NEAR(ground.distance, 1, is_on_a_slope ? 0.35F : 1e-4F) << point.x << " " << point.z;
        ASSERT_GT(colliders.nearest(point + vec3(0, 1.2F, 0)).distance, 0.25F) << point.x << " " << point.z;
        upstairs += point.y == Keep::upstairs ? 1 : 0;
    }
    EXPECT_GT(upstairs, 50);
}

TEST(Bake, CuttingLeavesNoCrackAndOpenGroundIsPlainSquares) {
    for (std::uint64_t seed = 0; seed < (support::sanitized ? 2 : 12); ++seed) {
        Game game;
        add_ground(game.world, 15);
        add_buildings(game.world, Random(seed), 14, 13, 5);
        game.bake({.polygon_size = seed % 3 == 0 ? 0.6F : 1});
        const detail::nav::Mesh& mesh = *game.world.singleton<NavMesh>().data();
        const Space colliders(game.world);
        const auto clearance = [&](vec2 at) {
            const float to_a_box = colliders.nearest({at.x, 2.9F, at.y}).distance;
            return std::min({to_a_box, 15 - std::abs(at.x), 15 - std::abs(at.y)});
        };
        for (std::uint32_t polygon = 0; polygon < mesh.size(); ++polygon) {
            if (mesh.polygons[polygon].height != 0) continue;
            if (clearance(mesh.polygons[polygon].center) > 2.5F) {
                ASSERT_NEAR(mesh.polygons[polygon].area, mesh.square_size * mesh.square_size, 1e-4F);
            }
            for (const detail::nav::Edge& edge : mesh.edges_of(polygon)) {
                ASSERT_TRUE(edge.neighbor != detail::nav::none || clearance(edge.middle()) < 1) << "seed " << seed;
            }
        }
    }
}

TEST(Bake, StepsSlopesGapsAndHeadroomFollowTheAgent) {
    const auto passes = [](const NavBakeSettings& settings, vec3 goal, const auto& build) {
        Game game;
        add_ground(game.world, 8);
        build(game.world);
        game.bake(settings);
        return !NavSpace(game.world).find_path({-6, 0, 0}, goal).partial;
    };
    const auto step = [](World& world) { add_box(world, {0, 0, -8}, {8, 0.55F, 8}); };
    EXPECT_FALSE(passes({}, {6, 0.55F, 0}, step));
    EXPECT_TRUE(passes({.max_step = 0.6F}, {6, 0.55F, 0}, step));
    const auto slope = [](World& world) {
        add_ramp(world, {0, 0, 0}, {4, 3, 0});
        add_box(world, {4, 0, -8}, {8, 3, 8});
    };
    EXPECT_TRUE(passes({}, {6, 3, 0}, slope));
    EXPECT_FALSE(passes({.max_slope = math::radians(30.0F)}, {6, 3, 0}, slope));
    const auto gap = [](World& world) {
        add_box(world, {0, 0, -8}, {1, 3, -0.8F});
        add_box(world, {0, 0, 0.8F}, {1, 3, 8});
    };
    EXPECT_TRUE(passes({}, {6, 0, 0}, gap));
    EXPECT_FALSE(passes({.agent_radius = 0.9F}, {6, 0, 0}, gap));
    const auto beam = [](World& world) { add_box(world, {0, 1.5F, -8}, {1, 3, 8}); };
    EXPECT_FALSE(passes({}, {6, 0, 0}, beam));
    EXPECT_TRUE(passes({.agent_height = 1.2F}, {6, 0, 0}, beam));
}

/// Whether a bake leaves a way through a doorway, which lies anywhere on the grid of voxels.
bool passes_doorway(float width, float yaw, float cell_size, Random& random) {
    World world;
    world.spawn(Collider{.shape = Shape::plane});
    const quat turn = math::angle_axis(yaw, {0, 1, 0});
    const vec3 middle = random.in_box({0, 0, 0}, {0.2F, 0, 0.2F});
    for (const float side : {-1.0F, 1.0F}) {
        world.spawn(Collider{.shape = Shape::box, .size = {0.3F, 6, 8}}, Rotation{turn},
                    Position{middle + turn * vec3(0, 0, side * (4 + width / 2))});
    }
    set_nav_mesh(world,
                 *bake_nav_mesh(world, {.region = {{-2.5F, -1, -2.5F}, {2.5F, 2, 2.5F}}, .cell_size = cell_size}));
    return !NavSpace(world).find_path(middle - turn * vec3(1.5F, 0, 0), middle + turn * vec3(1.5F, 0, 0)).partial;
}

TEST(Bake, ADoorwayIsOpenWithTheRoomToSpareThatTheManualAsks) {
    Random random(4);
    for (int i = 0; i < 8; ++i) {
        for (const float cell_size : {0.2F, 0.1F, 0.05F}) {
            EXPECT_TRUE(passes_doorway(0.8F + 2 * cell_size, 0, cell_size, random)) << cell_size;
            EXPECT_TRUE(passes_doorway(0.8F + 4 * cell_size, random.uniform(0, math::pi), cell_size, random))
                << cell_size;
            EXPECT_FALSE(passes_doorway(0.75F, random.uniform(0, math::pi), cell_size, random)) << cell_size;
        }
    }
}

TEST(Bake, WhatMovesIsLeftOutWithAllItsDescendants) {
    const auto is_walled = [](int depth, auto... components) {
        Game game;
        add_ground(game.world, 8);
        Entity above = game.world.spawn(Position{{0, 1, 20}}, components...);
        for (int i = 0; i < depth; ++i) {
            const Entity wall =
                game.world.spawn(Collider{.shape = Shape::box, .size = {1, 2, 20}}, Position{{0, 0, i == 0 ? -20 : 0}});
            game.world.set_parent(wall, std::exchange(above, wall)).require();
        }
        game.bake();
        return NavSpace(game.world).find_path({-6, 0, 0}, {6, 0, 0}).partial;
    };
    for (const int depth : {1, 40}) {
        EXPECT_TRUE(is_walled(depth));
        EXPECT_FALSE(is_walled(depth, NavObstacle{}));
        EXPECT_FALSE(is_walled(depth, NavAgent{}));
        EXPECT_FALSE(is_walled(depth, CharacterController{}));
        EXPECT_FALSE(is_walled(depth, Body{.kinematic = true}));
    }
}

TEST(Bake, ThereIsNoFloorInsideASolid) {
    Game game;
    game.world.spawn(Collider{.shape = Shape::plane});
    game.world.spawn(Collider{.shape = Shape::box}, Scale{{6, 12, 6}}, Rotation{math::angle_axis(0.5F, {0, 1, 0})});
    game.world.spawn(Collider{.radius = 5}, Position{{12, 0, 0}});
    game.bake();
    const NavSpace space(game.world);
    EXPECT_GT(glm::length(space.nearest({0, 0, 0}).value_or(vec3(0))), 3);
    EXPECT_GT(glm::distance(space.nearest({12, 0, 0}).value_or(vec3(12, 0, 0)), vec3(12, 0, 0)), 5);
}

TEST(Bake, TrianglesAreGroundWhicheverWayTheyFace) {
    Game game;
    game.world.spawn(Collider{.shape = Shape::mesh},
                     CollisionMesh{{{0, 0, 0}, {10, 2, 0}, {10, 2, 10}, {0, 0, 10}}, {0, 1, 2, 0, 3, 2}});
    game.bake();
    const NavSpace space(game.world);
    EXPECT_TRUE(is_near(space.nearest({7, 1.5F, 2}), {7, 1.4F, 2}, 1e-3F));
    EXPECT_TRUE(is_near(space.nearest({3, 0.7F, 8}), {3, 0.6F, 8}, 1e-3F));
}

TEST(Bake, HeightFieldsAndTerrainAreGround) {
    Game hill;
    hill.world.spawn(Collider{.shape = Shape::height_field}, HeightField{2, {1, 1, 1, 1}}, Scale{{10, 2, 10}});
    hill.bake();
    EXPECT_EQ(NavSpace(hill.world).nearest({2, 0, 2}).value_or(vec3(0)).y, 2);

    struct Slabs {
        float top = 1;
    };
    const auto add_slabs = [](const Slabs& slabs, const Bounds& box, const TerrainPieces& out) {
        for (auto x = static_cast<int>(std::floor(box.low.x)); static_cast<float>(x) <= box.high.x; ++x)
            out.add(x, {.shape = Shape::box, .size = {1, 1, 6}}, {static_cast<float>(x) + 0.5F, slabs.top - 0.5F, 0});
    };
    Game road;
    road.world.set_singleton(Slabs());
    set_terrain<Slabs>(road.world, {add_slabs, [](const Slabs& /*slabs*/) { return std::uint64_t{1}; }});
    EXPECT_ERROR(bake_nav_mesh(road.world, {.region = {vec3(-5), vec3(5)}}), "call terrain_entity(world)");
    add_box(road.world, {0, 0, 20}, {4, 1, 24});
    EXPECT_ERROR(bake_nav_mesh(road.world), "call terrain_entity(world)");
    road.world.destroy(road.world.query<With<Collider>>().entities().front());
    terrain_entity(road.world);
    EXPECT_ERROR(bake_nav_mesh(road.world), "needs a region");
    road.bake({.region = {{-90, -2, -5}, {90, 4, 5}}});
    EXPECT_NEAR(NavSpace(road.world).find_path({-85, 1, 0}, {85, 1, 0}).length(), 170, 1e-3F);
}

TEST(Bake, HillsHaveNoCracksAndTheRightHeights) {
    HeightField hills{41};
    for (int z = 0; z < 41; ++z) {
        for (int x = 0; x < 41; ++x)
            hills.heights.push_back(2 * math::sin(static_cast<float>(x) / 4) * math::cos(static_cast<float>(z) / 5));
    }
    Game game;
    game.world.spawn(Collider{.shape = Shape::height_field}, hills);
    game.bake();
    const Space colliders(game.world);
    const NavSpace space(game.world);
    Random random(2);
    for (int i = 0; i < 300; ++i) {
        const vec3 from = colliders.cast_ray({random.in_box({-19, 9, -19}, {19, 9, 19}), {0, -1, 0}}).point;
        const vec3 to = colliders.cast_ray({random.in_box({-19, 9, -19}, {19, 9, 19}), {0, -1, 0}}).point;
        ASSERT_TRUE(is_near(space.cast_ray(from, to).value_or(NavHit()).point, to, 0.05F));
    }
}

TEST(Bake, ASpiralStaircaseLeadsUpThroughEachOfItsTurns) {
    Game game;
    add_ground(game.world, 8);
    game.world.spawn(Collider{.shape = Shape::cylinder, .radius = 1, .height = 24});
    vec3 top(0);
    for (int step = 1; step <= 60; ++step) {
        const float yaw = static_cast<float>(step) * 2 * math::pi / 20;
        top = math::direction_of(yaw, 0) * 2.3F + vec3(0, 0.15F * static_cast<float>(step), 0);
        game.world.spawn(Collider{.shape = Shape::box, .size = {1.3F, 0.2F, 3}}, Position{top - vec3(0, 0.1F, 0)},
                         Rotation{math::angle_axis(yaw, {0, 1, 0})});
    }
    game.bake();
    for (const bool by_field : {false, true}) {
        const Entity walker = game.send(by_field, {6, 0, 6}, top);
        for (int tick = 0; tick < 900; ++tick) {
            const float before = game.position(walker).y;
            game.app.tick();
            ASSERT_NEAR(game.position(walker).y, before, NavBakeSettings().max_step);
        }
        EXPECT_TRUE(is_near(game.position(walker), top, 0.6F));
        game.world.destroy(walker);
    }
}

TEST(Bake, WhatCannotBeBakedGetsAnError) {
    World world;
    EXPECT_ERROR(bake_nav_mesh(world), "cannot bake", "needs a region");
    EXPECT_ERROR(bake_nav_mesh(world, {.region = {vec3(-5), vec3(5)}}), "no ground", "no static collider");
    world.spawn(Collider{.shape = Shape::plane});
    EXPECT_TRUE(bake_nav_mesh(world, {.region = {vec3(-5), vec3(5)}}));
    EXPECT_ERROR(bake_nav_mesh(world, {.region = {vec3(-400), vec3(400)}}), "4000 by 4000 voxels", "larger cells");
    EXPECT_ERROR(bake_nav_mesh(world, {.region = {vec3(5), vec3(-5)}}), "each side of the region");
    EXPECT_ERROR(bake_nav_mesh(world, {.agent_radius = NAN}), "agent_radius must be from 0");
    EXPECT_ERROR(bake_nav_mesh(world, {.max_step = 1}), "max_step must be from 0 to 0.9 (half of agent_height), not 1");
    EXPECT_ERROR(bake_nav_mesh(world, {.max_slope = 45}), "max_slope must be from 0 to 1.5 radians, not 45");
    EXPECT_ERROR(bake_nav_mesh(world, {.agent_radius = 30}), "agent_radius", "times cell_size");
    EXPECT_ERROR(bake_nav_mesh(world, {.agent_height = 30}), "agent_height", "times cell_height");
    EXPECT_ERROR(bake_nav_mesh(world, {.cell_size = 2}), "polygon_size", "at least cell_size");
    EXPECT_ERROR(bake_nav_mesh(world, {.agent_radius = 6, .region = {vec3(-5), vec3(5)}}), "no room for agent_radius");
    World cliff;
    cliff.spawn(Collider{.shape = Shape::plane}, Rotation{math::angle_axis(1, {1, 0, 0})});
    EXPECT_ERROR(bake_nav_mesh(cliff, {.region = {vec3(-5), vec3(5)}}), "steeper than max_slope");
    EXPECT_ERROR(bake_nav_mesh(world, {.cell_size = 0}), "cell_size");
    add_box(world, {9000, 0, 0}, {9001, 1, 1});
    EXPECT_ERROR(bake_nav_mesh(world), "within 8000 m");
}

}  // namespace
