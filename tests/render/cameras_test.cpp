#include "render/studio.hpp"

namespace {

using namespace studio;

class Cameras : public Studio {
protected:
    Viewports& viewports() { return world.singleton<Viewports>(); }
};

TEST_F(Cameras, ShareTheWindow) {
    put({.color = red, .lit = false}, {0, 2, 0});
    put({.color = green, .lit = false}, {100, -2, 0});
    viewports() = {.main = {0, 0, 0.5F, 1},
                   .others = {{Camera::flat(10, {100, 0}), {0.5F, 0, 0.5F, 1}},
                              {Camera::flat(0.5F, {0, 2}), {0.9F, 0, 0.1F, 0.2F}}}};
    canvas().rectangle({0, 650}, {1440, 720}, blue);
    show();
    EXPECT_EQ(colors_at({{-5, 2}, {5, -2}, {9.5F, 4.5F}, {0, 2}, {5, 2}, {-9, -4.8F}, {9, -4.8F}}), "rgr  bb");
    EXPECT_EQ(stats().seen, 3U);

    viewports().others[0].area.z = 0.6F;
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"others[0]"}));
    EXPECT_EQ(colors_at({{0, 2}}), "r");
}

TEST_F(Cameras, EachShowsWhatItWouldAlone) {
    environment().towards_sun = {1, 1, 1};
    world.set_singleton(PostEffects{});
    put({}, {0, 0, -2}, {30, 30, 1});
    put({.model = "sphere", .color = {0, 1, 0, 0.5F}}, {1, 0, 2});
    put({.model = "sphere", .emissive = {9, 0, 0}}, {-2, 1, 1});
    world.spawn(PointLight{.intensity = 9, .casts_shadow = true}, LocalToWorld::from({0, 2, 2}));
    const Camera aside{.distance = 9};
    camera() = aside;
    const Image alone = show();
    camera() = Camera::flat(3, {5, 5});
    viewports().others = {{aside}};
    EXPECT_TRUE(show().pixels == alone.pixels);
}

TEST_F(Cameras, DrawIntoTexturesUprightAndMaySeeTheirOwn) {
    assets().add("feed", Texture{32, 32, std::vector<std::uint8_t>(std::size_t{4} * 32 * 32)});
    assets().add("screen", Texture{1, 1, {0, 0, 0, 255}}, SpriteSheet());
    put({.model = "screen", .texture = "feed"}, vec3(0), vec3(8));
    put({.color = red, .lit = false}, {99, 1, 0}, vec3(2));
    put({.color = green, .lit = false}, {101, -1, 0}, vec3(2));
    viewports().others = {{.camera = Camera::flat(4, {100, 0}), .texture = "feed"}};
    show();
    EXPECT_EQ(colors_at({{-2, 2}, {2, -2}, {2, 2}}), "rg ");
    viewports().others[0].camera = Camera::flat(16);
    show();
    EXPECT_EQ(colors_at({{-1, 1}, {1, -1}, {-3, 3}}), "rg ");
    viewports().others[0].camera = Camera::flat(4, {100, 0});
    put({.color = red, .lit = false}, {7, 0, 0}, vec3(2));
    world.set_singleton(PostEffects{.exposure = 0.4F, .bloom = 0});
    show();
    EXPECT_NEAR(light_at({-2, 2}).r, light_at({7, 0}).r, 0.01F) << "effects apply once";
    viewports().others[0].texture = "food";
    show({}, 1);
}

TEST_F(Cameras, EachFollowsItsOwnEntityAndPlayer) {
    auto& input = world.singleton<Input>();
    input.set_player_count(2);
    const Entity runner = put({}, {40, 0, 0});
    camera() = {.yaw = 0};
    viewports() = {.main_player = 1,
                   .others = {{.camera = {.yaw = 0, .control = CameraControl::follow, .follows = runner, .swing = 0},
                               .player = 0}}};
    input.feed("right", 1);
    app.frame(0.2);
    EXPECT_EQ(camera().yaw, 0);
    EXPECT_NEAR(viewports().others[0].camera.yaw, 0.3, 1e-4);
    EXPECT_EQ(viewports().others[0].camera.target, vec3(40, 0, 0));
}

class DriverLimits : SmallDriver, public Studio {};

TEST_F(DriverLimits, AreKeptTo) {
    Texture wide{1000, 1};
    for (int x = 0; x < 1000; ++x) wide.pixels.insert(wide.pixels.end(), {0, 255, 0, 255});
    assets().add("wide", wide);
    put({.texture = "wide"}, {0, 3, 0});
    const Entity last = put({.color = red}, {50, 0, 0});
    world.instantiate(last, 20'000);
    put({.color = red}, {0, -3, 0});
    show();
    EXPECT_EQ(colors_at({{0, 3}, {0, -3}}), "gr");
    world.instantiate(last, 2000);
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"room for 21845 instances"}));
}

}  // namespace
