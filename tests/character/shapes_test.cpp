#include "course.hpp"

namespace {

using namespace course;

TEST(Shapes, ItKeepsToAHeightField) {
    Random random(60);
    constexpr int side = 41;
    HeightField field{.columns = side};
    for (int i = 0; i < side * side; ++i) {
        const vec2 place(ivec2(i % side, i / side));
        field.heights.push_back(shapes::hills(place.x, place.y));
    }
    for (int round = 0; round < rounds(10); ++round) {
        SCOPED_TRACE(round);
        Course level;
        level.world.spawn(Collider{.shape = Shape::height_field}, field);
        level.spawn({0, 1.2F, 0});
        level.tick(45);
        const vec3 wish = heading(random.uniform(0, 7)) * random.uniform(2, 9);
        level.walk(wish);
        for (int tick = 0; tick < 100; ++tick) {
            level.tick();
            ASSERT_TRUE(level.grounded());
            ASSERT_EQ(level.depth_of(level.hero), 0);
        }
        EXPECT_TRUE(near(level.velocity(), wish, 1e-3F));
    }
}

TEST(Shapes, ItClimbsRoundStepsAndSlidesRoundAPillar) {
    Course level;
    level.floor();
    const Collider drum{.shape = Shape::cylinder, .radius = 1, .height = 1};
    level.world.spawn(drum, Position{}, Scale{{3, 0.6F, 3}});
    level.world.spawn(drum, Position{}, Scale{{2.5F, 1.2F, 2.5F}});
    level.world.spawn(drum, Position{}, Scale{{0.5F, 9, 0.5F}});
    level.spawn({-4, 0, 0.2F}, {.walk = {4, 0, 0}});
    float top = 0;
    for (int tick = 0; tick < 180; ++tick) {
        level.tick();
        ASSERT_TRUE(level.grounded());
        ASSERT_EQ(level.depth_of(level.hero), 0);
        top = std::max(top, level.feet().y);
    }
    EXPECT_NEAR(top, 0.6F + skin, skin / 2);
    EXPECT_GT(level.feet().x, 4);
}

/// A terrain of columns that are 1 wide, and a step higher with each metre along x.
struct Terraces {
    float base = 0;
};

void add_columns(const Terraces& terraces, const Bounds& box, const TerrainPieces& out) {
    const ivec3 low(glm::floor(box.low));
    const ivec3 high(glm::floor(box.high));
    for (int x = low.x; x <= high.x; ++x) {
        for (int z = low.z; z <= high.z; ++z) {
            const vec3 corner(ivec3(x, 0, z));
            out.add(static_cast<std::uint32_t>((x & 255) << 8 | (z & 255)), shapes::box({1, 8, 1}),
                    corner + vec3(0.5F, terraces.base + 0.3F * corner.x - 4, 0.5F));
        }
    }
}

TEST(Shapes, ItWalksOnATerrainAndFallsWhenThatSinks) {
    App app({.threads = 1});
    World& world = app.world();
    world.set_singleton(Terraces());
    const auto revision = [](const Terraces& terraces) -> std::uint64_t { return terraces.base == 0 ? 1 : 2; };
    set_terrain<Terraces>(world, {.pieces = add_columns, .revision = revision});
    app.add_plugin(PhysicsPlugin{});
    const Entity hero = world.spawn(CharacterController{.walk = {3, 0, 1}}, person, Position{{0.5F, height / 2, 0}});
    const auto run = [&]() -> const CharacterController& {
        for (int tick = 0; tick < 100; ++tick) app.tick();
        return world.get<CharacterController>(hero);
    };
    EXPECT_EQ(run().ground, terrain_entity(world));
    world.get<CharacterController>(hero).walk = vec3(0);
    EXPECT_NEAR(run().feet.y, 1.5F + skin, skin / 2);
    world.singleton<Terraces>().base = -2;
    EXPECT_NEAR(run().feet.y, -0.5F + skin, skin / 2);
}

TEST(Shapes, ItPushesACompoundBodyByAPart) {
    Course level;
    level.floor();
    const Entity bench = level.world.spawn(Body{.mass = 20}, Position{{2, 0.5F, 0}});
    for (const float x : {-0.5F, 0.5F})
        level.world.set_parent(level.world.spawn(shapes::box(), Position{{x, 0, 0}}), bench).require();
    level.spawn({0, 0, 0}, {.walk = {2, 0, 0}});
    level.tick(120);
    EXPECT_TRUE(near(level.place_of(bench), {5.1F, 0.5F, 0}, 0.3F));
}

}  // namespace
