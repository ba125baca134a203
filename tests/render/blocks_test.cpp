#include <shoal/hexworld.hpp>

#include "render/studio.hpp"

namespace {

using namespace studio;

/// Land that is the same in every chunk, so that every chunk shows the same picture.
HexWorldOptions tiles(ivec2 chunks = ivec2(256)) {
    const auto fill = [](NewChunk& chunk) {
        for (int i = 0; i < 256; ++i)
            chunk.fill_column(i % 16, i / 16, 0, 14 + static_cast<int>(mix_bits(i) % 4), Block::of(BlockKind::grass));
    };
    return {.grid = {chunks}, .generator = {.name = "tiles", .fill = fill}};
}

class BlocksInView : public Studio {
protected:
    BlocksInView() : Studio({160, 120}) {}

    void open(HexWorldOptions options, int radius = 3) {
        app.add_plugin(HexWorldPlugin{*HexWorld::open(world.jobs(), std::move(options))});
        world.singleton<Streaming>().waits = true;
        observer = world.spawn(Position{}, BlockObserver{radius});
        environment() = {};
    }

    const Image& look(vec3 from, float pitch = 0.6F) {
        camera() = {.target = from, .distance = 0.001F, .pitch = pitch, .nearest = 0.1F, .furthest = 500};
        world.get<Position>(observer).value = from;
        return show();
    }

    HexWorld& blocks() { return world.singleton<HexWorld>(); }

    Entity observer;
};

TEST_F(BlocksInView, ASeamLooksLikeAnyOtherBorderAndTheFarSideLikeTheNear) {
    open(tiles());
    const auto corner_of = [](int chunk) { return vec3(chunk * 16 * HexGrid::column_step, 22, chunk * 24); };
    const Image inland = look(corner_of(8));
    EXPECT_GT(unlike(inland, look(corner_of(8) + vec3(1, 0, 0))), 0.1);
    for (const int chunk : {0, 256, 250, -256}) EXPECT_LT(unlike(inland, look(corner_of(chunk))), 0.003) << chunk;
}

TEST_F(BlocksInView, AWorldSmallerThanTheRangeRepeats) {
    open(tiles({1, 2}));
    const Image small = look({3, 25, 3}, 0.3F);
    world.set_singleton(*HexWorld::open(world.jobs(), tiles()));
    EXPECT_LT(unlike(small, show()), 0.003);
}

TEST_F(BlocksInView, FarFromTheOriginAWallInFrontOfTheNoseDoesNotJitter) {
    open(tiles());
    // Both eyes are 3 cm from a block's corner, where half a millimetre is over two pixels. Rows and the east-west
    // seam lie on whole floats, so the two views are the same on paper.
    const auto nose_at = [&](int row, float yaw) {
        blocks().set({0, 30, row}, Block::of(BlockKind::snow));
        look({0, 30.5F, 1.5F * static_cast<float>(row) + 0.75F}, 0);
        camera().distance = 0.28F;
        camera().nearest = 0.001F;
        camera().yaw = yaw;
        return show();
    };
    for (const float yaw : {0.01F, 0.013F, 0.02F}) {
        const Image near = nose_at(0, yaw);
        EXPECT_LT(unlike(near, nose_at(4000, yaw)), 0.002) << yaw;
        EXPECT_GT(unlike(near, nose_at(0, yaw + 0.003F)), 0.004) << yaw;
    }
}

TEST_F(BlocksInView, AnEditShowsInTheSameFrameAndWaterLetsTheGroundThrough) {
    open(tiles());
    look({0, 40, 0}, math::pi / 2);
    world.singleton<Streaming>().waits = false;
    const ivec3 grass = pixel(80, 60);
    EXPECT_TRUE(grass.g > grass.r && grass.g > grass.b);
    const auto through = [&](BlockKind top, BlockKind ground) {
        blocks().set({0, 30, 0}, Block::of(top));
        blocks().set({0, 20, 0}, Block::of(ground));
        show();
        return pixel(80, 60);
    };
    const ivec3 brick = through(BlockKind::air, BlockKind::brick);
    EXPECT_GT(brick.r, brick.g + 50);
    EXPECT_LT(stats().uploaded, 20'000);
    const ivec3 over_brick = through(BlockKind::water, BlockKind::brick);
    EXPECT_GT(over_brick.b, brick.b + 50);
    // The top and the bottom of the water each let 30% through.
    const int contrast = through(BlockKind::air, BlockKind::snow).b - brick.b;
    EXPECT_NEAR(through(BlockKind::water, BlockKind::snow).b - over_brick.b, 0.09 * contrast, 2);
    EXPECT_GT(contrast, 100);
}

TEST_F(BlocksInView, GroundIsDarkerAtTheFootOfAWall) {
    open({.generator = {.name = "flat",
                        .fill = [](NewChunk& chunk) { chunk.fill_layers(0, 9, Block::of(BlockKind::snow)); }}});
    look({0, 12, 0}, math::pi / 2);
    camera().yaw = 0;
    const Image open_ground = show();
    blocks().set({1, 9, 0}, Block::of(BlockKind::brick));
    show();
    const auto darkening = [&](int x) { return open_ground.pixels[std::size_t{3} * (60 * 160 + x)] - pixel(x, 60).r; };
    EXPECT_EQ(darkening(45), 0);
    EXPECT_GT(darkening(118), 30);
}

TEST_F(BlocksInView, CastAndTakeShadowsAndLights) {
    const auto fill = [](NewChunk& chunk) {
        for (int i = 0; i < 256; ++i)
            chunk.fill_column(i % 16, i / 16, 0, i == 8 * 17 ? 30 : 10, Block::of(BlockKind::sand));
    };
    open({.grid = {{4, 4}}, .generator = {.name = "pillars", .fill = fill}});
    const vec3 foot = blocks().grid().center({8, 0, 8}) * vec3(1, 0, 1) + vec3(0, 10, 0);
    environment() = {.towards_sun = {1, 4, 0}, .shadow_radius = 30};
    put({}, foot + vec3(1, 4, 4), vec3(2));
    put({.shine = 0}, foot + vec3(-4, 0, 0), {1, 0.5F, 1});
    put({.shine = 0}, foot + vec3(-4, 0, 3), {1, 0.5F, 1});
    const auto brightness = [&](vec3 offset) {
        const ivec2 place = camera().project(foot + offset, {160, 120});
        return pixel(place.x, place.y).r;
    };
    look(foot + vec3(-2, 19, 8), 1.25F);
    const int sunny = brightness({-2, 0, -3});
    EXPECT_LT(brightness({-2.2F, 0, 0}), sunny - 40) << "a block on a block";
    EXPECT_LT(brightness({-0.4F, 0, 3.4F}), sunny - 40) << "an entity on a block";
    EXPECT_LT(brightness({-4, 0.25F, 0}), brightness({-4, 0.25F, 3}) - 40) << "a block on an entity";
    quality().tier = QualityTier::low;
    show();
    EXPECT_NEAR(brightness({-2.2F, 0, 0}), sunny, 16);

    quality().tier = QualityTier::high;
    environment().ambient = environment().sun_color = vec3(0);
    world.spawn(PointLight{.intensity = 60, .range = 12, .casts_shadow = true},
                LocalToWorld::from(foot + vec3(3, 3, 0)));
    show();
    EXPECT_EQ(brightness({-2.2F, 0, 0}), 0);
    EXPECT_GT(brightness({-1, 0, -3}), 60);
}

TEST_F(BlocksInView, TwoCamerasFarApartKeepEachOthersChunks) {
    open(tiles());
    const Image alone = look({3, 25, 3});
    const vec3 far_off = vec3(3, 25, 3) + vec3(0, 0, 24 * 100);
    world.spawn(Position{far_off}, BlockObserver{3});
    Camera other = camera();
    other.target = far_off;
    world.singleton<Viewports>().others = {{other}};
    EXPECT_LT(unlike(alone, show()), 0.003);
    show();
    EXPECT_EQ(stats().uploaded, 0U);
}

class BlocksOnASmallDriver : SmallDriver, public BlocksInView {};

TEST_F(BlocksOnASmallDriver, TheFurthestAreLeftOut) {
    open(tiles(), 2);
    const Image near = look({3, 25, 3}, 1.5F);
    world.get<BlockObserver>(observer).radius = 9;
    EXPECT_LT(unlike(near, show({}, 1)), 0.2);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"smaller radius"}));
}

TEST_F(BlocksInView, UploadsKeepToTheirBudgetAndGoNearestFirst) {
    open({.seed = 3}, 4);
    blocks().catch_up(std::array{Viewpoint{{0, 120, 0}, {4}}});
    world.singleton<Streaming>() = {.upload_kib = 40};
    int frames = 0;
    for (float whole = 0; whole < 4 && frames < 100; ++frames) {
        look({0, 120, 0});
        EXPECT_LT(stats().uploaded, 100'000);
        EXPECT_GE(stats().block_radius, std::exchange(whole, stats().block_radius));
    }
    EXPECT_TRUE(frames > 8 && frames < 100) << frames;
    const Image gradual = image;

    // There and back again, so that the buffer's room is used anew.
    world.singleton<Streaming>().waits = true;
    for (const float x : {90.0F, 400.0F, 60.0F}) look({x, 120, 0});
    EXPECT_EQ(look({0, 120, 0}).pixels, gradual.pixels);
    show();
    EXPECT_EQ(stats().uploaded, 0);
}

TEST_F(BlocksInView, AreTheSameWhateverWasDrawnBeforeThem) {
    open(tiles());
    world.singleton<Quality>().shadow_size = 0;
    const Image alone = look({0, 25, 0});
    for (const Blend blend : {Blend::automatic, Blend::mix, Blend::add}) {
        const Entity speck = put({.blend = blend}, vec3(0, 25, 0) - 2.0F * camera().axes()[2], {-0.01F, 0.01F, 0.01F});
        show();
        EXPECT_EQ(stats().seen, 1U);
        EXPECT_LT(unlike(alone, show()), 0.003);
        world.destroy(speck);
    }
}

}  // namespace
