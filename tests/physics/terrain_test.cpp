// Height fields, a terrain of one's own, and the block world.

#include <shoal/ecs/snapshot.hpp>
#include <shoal/hexworld.hpp>
#include <shoal/scene/save.hpp>

#include "pillars.hpp"
#include "support/temp_folder.hpp"
#include "yard.hpp"

namespace {

using namespace shapes;

/// Expects two worlds to give the same distances to random searches.
void expect_same_searches(const World& one, const World& other, vec3 middle = vec3(0)) {
    const std::array spaces{Space(one), Space(other)};
    Random random(1);
    int hits = 0;
    for (int round = 0; round < 400; ++round) {
        const Ray ray{middle + random.in_box(vec3(-7), vec3(7)), random.direction()};
        const quat turn = any_rotation(random);
        const auto search = [&](const Space& space) {
            Hit deepest;
            space.overlap(box({1, 2, 3}), ray.origin, turn, [&](const Hit& hit) {
                if (!deepest || hit.distance < deepest.distance) deepest = hit;
            });
            return std::array{space.cast_ray(ray), space.cast_sphere(ray, 0.4F), space.nearest(ray.origin), deepest,
                              space.cast_shape(cylinder(0.3F, 2), ray, turn)};
        };
        const auto found = search(spaces[0]);
        const auto expected = search(spaces[1]);
        for (std::size_t i = 0; i < found.size(); ++i) {
            ASSERT_EQ(static_cast<bool>(found[i]), static_cast<bool>(expected[i])) << round << ", search " << i;
            ASSERT_NEAR(found[i].distance, expected[i].distance, 1e-3F) << round << ", search " << i;
            hits += found[i] ? 1 : 0;
        }
    }
    EXPECT_GT(hits, 600);
}

TEST(HeightField, IsFoundWhereItsMeshIs) {
    const Rotation turn{math::angle_axis(0.4F, {0.6F, 0, 0.8F})};
    World as_field;
    World as_mesh;
    as_field.spawn(height_field, heights(13, hills), Position{{1, 2, 3}}, turn, Scale{{2, 1.5F, -1}});
    as_mesh.spawn(mesh, terrain(13, hills), Position{{1, 2, 3}}, turn, Scale{{2, 1.5F, -1}});
    expect_same_searches(as_field, as_mesh);
}

TEST(HeightField, AWrongOneIsNamed) {
    const auto error_of = [](const HeightField& field) {
        World world;
        world.spawn(height_field, field);
        EXPECT_FALSE(Space(world).nearest(vec3(0)));
        return check_physics(world).error().message;
    };
    EXPECT_NE(error_of({}).find("HeightField: columns must be from 2 to 4097, not 0"), std::string::npos);
    EXPECT_NE(error_of({2, {0, 0, 0, 0, 0}}).find("whole rows of 2 numbers, not 5"), std::string::npos);
    EXPECT_NE(error_of({2, {0, 0, INFINITY, 0}}).find("heights[2]"), std::string::npos);
}

TEST_F(Yard, ThingsSlideOverAHeightFieldWithoutCatching) {
    world.spawn(with_surface(height_field, 0), heights(40, [](float, float) { return 0.0F; }));
    const std::array sliders{drop(box(), {-15, 0.5F, -10}, {6, 0, 1}), drop(cylinder(), {-15, 0.5F, 0}, {6, 0, 1})};
    run(4);
    for (const Entity slider : sliders) EXPECT_TRUE(near(speed(slider), {6, 0, 1}, 0.01F));
}

TEST(Terrain, IsFoundWhereItsPiecesWouldBe) {
    World own;
    World plain;
    Pillars::install(own);
    terrain_entity(own);
    Random random(2);
    for (int i = 0; i < 256; ++i) {
        const std::uint8_t top = own.singleton<Pillars>().at(i % 16 - 8, i / 16 - 8) =
            static_cast<std::uint8_t>(random.below(5));
        if (top > 0)
            plain.spawn(box({1, top, 1}), Position{vec3(ivec3(i % 16 - 8, -4, i / 16 - 8)) + vec3(1, top, 1) / 2.0F});
    }
    expect_same_searches(own, plain);
}

TEST(Terrain, MustBeSetBeforeTheSystemsThatReadIt) {
    App app;
    app.add_system("look", [](const Space&) {});
    EXPECT_CHECK(Pillars::install(app.world()), "set_terrain before");
}

/// An app with physics on a block world of flat stone, up to layer 10.
struct Quarry {
    explicit Quarry(int threads = 1, SimdTarget simd = {}) : app({.threads = threads}) {
        world.set_singleton(simd);
        const auto fill = [](NewChunk& chunk) { chunk.fill_layers(0, 10, chunk.kinds().block(BlockKind::stone)); };
        app.add_plugin(PhysicsPlugin{});
        app.add_plugin(HexWorldPlugin{
            *HexWorld::open(world.jobs(), {.grid = {{4, 4}}, .generator = {.name = "flat", .fill = fill}})});
    }

    HexWorld& blocks() { return world.singleton<HexWorld>(); }
    void set(ivec3 cell, BlockKind kind) { blocks().set(cell, blocks().kinds().block(kind)); }
    std::uint64_t run(int ticks) {
        for (int i = 0; i < ticks; ++i) app.tick();
        return world.state_hash();
    }

    App app;
    World& world = app.world();
};

TEST(Blocks, RaysAgreeWithTheBlockWorldsOwn) {
    Quarry quarry;
    Random random(5);
    for (int i = 0; i < 400; ++i)
        quarry.set(random.in_box({-8, 8, -8}, {8, 16, 8}), i % 2 == 0 ? BlockKind::air : BlockKind::wood);
    quarry.run(1);
    const Space space(quarry.world);
    int hits = 0;
    for (int round = 0; round < 1000; ++round) {
        const Ray ray{random.in_box({-9, 9, -9}, {9, 18, 9}), random.direction()};
        const BlockHit expected = cast_ray(quarry.blocks(), ray, 40);
        const Hit hit = space.cast_ray(ray, {.reach = 40});
        ASSERT_EQ(static_cast<bool>(hit), static_cast<bool>(expected)) << round;
        if (!hit) continue;
        ASSERT_NEAR(hit.distance, expected.distance, 2e-3F) << round;
        ASSERT_EQ(hit.entity, terrain_entity(quarry.world));
        ++hits;
    }
    EXPECT_GT(hits, 500);
}

TEST(Blocks, ThingsSlideOverThemInAnyLapOfTheWorld) {
    Quarry quarry;
    quarry.world.add(terrain_entity(quarry.world), with_surface({Shape::terrain}, 0));
    for (const Collider& shape : {box(), sphere(), cylinder()}) {
        const vec3 start(10, 10.5F, 4 * static_cast<int>(shape.shape) - 10);
        quarry.world.spawn(shape, Body{}, Position{start}, Velocity{{-6, 0, 1}});
    }
    quarry.run(240);
    quarry.world.query<const Velocity>().each(
        [](const Velocity& each) { EXPECT_TRUE(near(each.value, {-6, 0, 1}, 0.02F)); });
}

TEST(Blocks, ABodyWakesWhenItsBlockGoesAndOnlyThen) {
    Quarry quarry;
    const ivec3 cell(5, 9, 5);
    const vec3 top = quarry.blocks().grid().center(cell) + vec3(0, 0.5F, 0);
    const Entity crate = quarry.world.spawn(box(vec3(0.5F)), Body{}, Position{top + vec3(0, 1, 0)});
    quarry.run(90);
    ASSERT_TRUE(quarry.world.get<Body>(crate).asleep());
    EXPECT_NEAR(quarry.world.get<Position>(crate).value.y, 10.25F, 2e-3F);
    quarry.set({9, 9, 9}, BlockKind::air);
    quarry.run(1);
    EXPECT_TRUE(quarry.world.get<Body>(crate).asleep());

    quarry.set(cell, BlockKind::water);
    quarry.run(90);
    EXPECT_NEAR(quarry.world.get<Position>(crate).value.y, 9.25F, 2e-3F);
    quarry.world.set_enabled(terrain_entity(quarry.world), false);
    quarry.run(60);
    EXPECT_LT(quarry.world.get<Position>(crate).value.y, 6);
}

TEST(Blocks, ACharacterWalksOverThemStopsAtAWallAndDropsIntoAHole) {
    Quarry quarry;
    for (int row = -3; row < 9; ++row) {
        for (const int layer : {10, 11}) quarry.set({12, layer, row}, BlockKind::brick);
    }
    const Entity hero = quarry.world.spawn(CharacterController{.walk = {4, 0, 0}}, Position{{0, 11.1F, 3.3F}});
    const auto feet = [&] { return quarry.world.get<const CharacterController>(hero).feet; };
    quarry.run(30);
    const float start = feet().x;
    for (int tick = 0; tick < 180; ++tick) {
        quarry.run(1);
        ASSERT_EQ(quarry.world.get<const CharacterController>(hero).ground, terrain_entity(quarry.world));
        ASSERT_NEAR(feet().y, 10, 0.03F);
    }
    EXPECT_NEAR(feet().x - start, 12, 0.05F);
    quarry.run(240);
    EXPECT_LT(feet().x, 21.3F);

    quarry.world.get<CharacterController>(hero).walk = vec3(0);
    const ivec3 under = quarry.blocks().grid().cell_at(feet() - vec3(0, 0.5F, 0));
    quarry.set(under, BlockKind::air);
    for (const HexSide side : HexGrid::sides) quarry.set(quarry.blocks().grid().neighbor(under, side), BlockKind::air);
    quarry.run(90);
    EXPECT_LT(feet().y, 9.1F);
}

TEST(Blocks, ARestoreTakesThemBackAtOnceAndALaterEditLasts) {
    Quarry quarry;
    quarry.run(1);
    Snapshot before;
    ASSERT_TRUE(before.capture(quarry.world));
    quarry.set({0, 9, 0}, BlockKind::air);
    quarry.run(1);
    before.restore(quarry.world);
    EXPECT_NEAR(Space(quarry.world).cast_ray({{0, 20, 0}, {0, -1, 0}}).distance, 10, 1e-4F);
    quarry.set({3, 9, 3}, BlockKind::air);
    quarry.run(1);
    EXPECT_EQ(quarry.blocks().block({3, 9, 3}).kind(), BlockKind::air);
}

TEST(Blocks, DiggingUnderAPileHasOneHashAcrossThreadsTargetsASnapshotAndASave) {
    const auto dig = [](Quarry& quarry) {
        for (int i = 0; i < 16; ++i) {
            quarry.set({i % 4, 9, i / 4}, BlockKind::air);
            quarry.run(3);
        }
        return quarry.run(10);
    };
    Quarry first;
    Random random(4);
    for (int i = 0; i < 60; ++i)
        first.world.spawn(any_convex(random), Body{.damping = 1},
                          Position{1.5F * vec3(ivec3(i % 5, 7 + i / 25, i / 5 % 5)) + 0.3F});
    first.run(90);
    const support::TempFolder folder;
    ASSERT_TRUE(save_world(first.world, folder.path("quarry.save")));
    Snapshot before;
    ASSERT_TRUE(before.capture(first.world));
    const std::uint64_t expected = dig(first);
    before.restore(first.world);
    EXPECT_EQ(dig(first), expected);
    for (const SimdTarget simd : SimdTarget::available()) {
        Quarry loaded(3, simd);
        ASSERT_TRUE(load_world(loaded.world, folder.path("quarry.save")));
        loaded.app.note_edit();
        EXPECT_EQ(dig(loaded), expected) << simd.name();
    }
}

}  // namespace
