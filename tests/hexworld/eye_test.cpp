#include <shoal/scene.hpp>

#include "hexworld/terrarium.hpp"

namespace {

using namespace lands;

class BlockEye : public testing::Test {
protected:
    static constexpr int width = 21;
    static constexpr int height = 15;
    static constexpr std::size_t middle = std::size_t{width} * height / 2;

    void cast() { cast_image(box.world, view, width, height, depth, kind); }
    BlockKind kind_at(std::size_t pixel) const { return static_cast<BlockKind>(kind[pixel]); }
    /// The colour straight ahead.
    ivec3 color() const {
        std::array<std::uint8_t, 3> rgb{};
        draw_blocks(box.world, view, 1, 1, rgb);
        return {rgb[0], rgb[1], rgb[2]};
    }

    Terrarium box{{2, 2}};
    EyeView view{.position = box.world.grid().center({4, 5, 4}), .reach = 20};
    std::vector<float> depth = std::vector<float>(2 * middle + 1);
    std::vector<std::uint8_t> kind = std::vector<std::uint8_t>(2 * middle + 1);
};

TEST_F(BlockEye, RaysFanOutFromTheTopLeft) {
    view.heading = -math::pi / 2;
    view.fov = math::pi / 2;
    const auto expect_towards = [&](int x, int y, vec3 way) {
        EXPECT_LT(glm::distance(view.ray(x, y, 4, 2).direction, glm::normalize(way)), 1e-5) << x << ", " << y;
    };
    expect_towards(0, 0, {1, 0.5F, -1.5F});
    expect_towards(2, 1, {1, -0.5F, 0.5F});
    view.pitch = -math::pi / 2;
    expect_towards(0, 0, {0.5F, -1, -1.5F});
}

TEST_F(BlockEye, EachPixelIsWhatItsOwnRayHits) {
    Random random(4);
    box.scatter(random, 16, 300);
    std::size_t hits = 0;
    for (int round = 0; round < 40; ++round) {
        view = {random.in_box({-9, 3, -9}, {70, 17, 70}), random.uniform(-4, 4), random.uniform(-1.6F, 1.6F),
                random.uniform(0.1F, 3), random.uniform(1, 40)};
        cast();
        KindSet stops = box.world.kinds().solid();
        if (box.world.block(box.world.grid().cell_at(view.position)).kind() != BlockKind::water)
            stops = stops | KindSet{BlockKind::water};
        for (int pixel = 0; pixel < width * height; ++pixel) {
            const BlockHit hit =
                cast_ray(box.world, view.ray(pixel % width, pixel / width, width, height), view.reach, stops);
            ASSERT_EQ(depth[pixel], hit ? hit.distance : view.reach);
            ASSERT_EQ(kind_at(pixel), hit ? hit.block.kind() : BlockKind::air);
            hits += hit.distance > 0 ? 1 : 0;
        }
    }
    EXPECT_GT(hits, 4000);
}

TEST_F(BlockEye, SeesARoofOfGlassAndADiverSeesThroughWater) {
    view.pitch = math::pi / 2;
    cast();
    EXPECT_EQ(kind_at(middle), BlockKind::glass);
    EXPECT_FLOAT_EQ(depth[middle], 10.5F);

    view.pitch = -math::pi / 2;
    box.fill({0, 4, 0}, {9, 4, 9}, box.make(BlockKind::water));
    cast();
    EXPECT_EQ(kind_at(middle), BlockKind::water);
    EXPECT_FLOAT_EQ(depth[middle], 0.5F);

    box.fill({0, 5, 0}, {9, 6, 9}, box.make(BlockKind::water));
    cast();
    EXPECT_EQ(kind_at(middle), BlockKind::stone);
    EXPECT_FLOAT_EQ(depth[middle], 1.5F);
}

TEST_F(BlockEye, APictureShadesFacesFadesIntoTheSkyAndShowsWhatIsBehindGlass) {
    view.heading = -math::pi / 2;
    const ivec3 sky = color();
    EXPECT_GT(sky.b, sky.r);
    box.world.set({14, 5, 4}, brick);
    const ivec3 distant = color();
    box.world.set({7, 5, 4}, brick);
    const ivec3 close = color();
    EXPECT_GT(close.r, 3 * close.b / 2);
    EXPECT_TRUE(close.b < distant.b && distant.b < sky.b);

    box.world.set({5, 5, 4}, box.make(BlockKind::glass));
    const ivec3 behind_glass = color();
    EXPECT_TRUE(behind_glass.b > close.b && behind_glass.r > behind_glass.b);
    box.world.set({6, 5, 4}, box.make(BlockKind::glass));
    EXPECT_EQ(color(), behind_glass);

    view = {.position = box.world.grid().center({7, 7, 4}), .pitch = -math::pi / 2};
    EXPECT_GT(color().r, close.r + 30);
}

TEST_F(BlockEye, AWrongViewOrSizeFailsACheck) {
    EXPECT_CHECK(cast_image(box.world, view, 4, 3, depth, kind), "takes 12 depths");
    EXPECT_CHECK(draw_blocks(box.world, view, 4, 3, kind), "takes 36 bytes");
    EXPECT_CHECK(draw_blocks(box.world, view, 0, 3, {}), "not 0 by 3");
    view.reach = NAN;
    EXPECT_CHECK(cast(), "EyeView::reach");
    view.fov = 4;
    EXPECT_CHECK(cast(), "EyeView::fov");
}

/// Agents that walk in circles on the land of `find_water`. All but the first have an eye.
struct Watchers {
    explicit Watchers(int threads) : app({.threads = threads}) {
        const AgentTask task = AgentTask::find_water();
        app.add_plugin(HexWorldPlugin{*HexWorld::open(world.jobs(), {.grid = task.grid, .generator = task.generator})});
        app.add_plugin(AgentPlugin{});
        for (int i = 0; i < 6; ++i) {
            agents.push_back(spawn_agent(world, vec3(7 * i, 7, 5 * i)));
            world.get<AgentAction>(agents.back()) = {.walk = 1, .turn = 0.3F};
            if (i > 0) world.add(agents.back(), AgentEye());
        }
    }

    void tick(int ticks) {
        for (int i = 0; i < ticks; ++i) app.tick();
    }
    AgentEye eye() { return world.get<const AgentEye>(agents.back()); }

    App app;
    World& world = app.world();
    std::vector<Entity> agents;
};

bool are_same(const AgentEye& a, const AgentEye& b) { return a.depth == b.depth && a.kind == b.kind; }

TEST(AgentEye, IsFilledOnAnyThreadsAndGoesWithSnapshotsAndSaves) {
    Watchers one(1);
    Watchers three(3);
    one.tick(4);
    three.tick(4);
    EXPECT_EQ(one.world.state_hash(), three.world.state_hash());
    EXPECT_FALSE(one.world.has<AgentEye>(one.agents.front()));
    const AgentEye seen = one.eye();
    const Entity last = one.agents.back();
    EXPECT_TRUE(are_same(seen, eye_of(one.world.singleton<const HexWorld>(), one.world.get<const Agent>(last),
                                      one.world.get<const Position>(last).value)));
    EXPECT_LT(seen.depth.back()[AgentEye::width / 2], seen.depth.front()[AgentEye::width / 2]);

    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(one.world));
    const auto saved = save_to_memory(one.world);
    ASSERT_TRUE(saved);
    one.tick(3);
    three.tick(3);
    EXPECT_FALSE(are_same(one.eye(), seen));
    snapshot.restore(one.world);
    EXPECT_TRUE(are_same(one.eye(), seen));
    ASSERT_TRUE(SaveFile::parse(*saved, "eyes")->load_into(three.world));
    EXPECT_TRUE(are_same(three.eye(), seen));
}

}  // namespace
