#include "render/studio.hpp"

namespace {

using namespace studio;
using Surfaces = Studio;

/// Red and green above blue and a white that is not there.
const Texture four_pixels{2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0}};

TEST_F(Surfaces, AnEntityWithALookIsDrawnInItsPlaceWithTheNearestInFront) {
    put({.color = red}, {-5, 3, 0});
    const Entity front = put({.color = red}, {5, 0, 2});
    put({.color = green}, {5, 0, 0}, {1, 6, 1});
    world.add(put({}, {0, -3, 0}), Tint{blue});
    canvas().draw({}, std::array{LocalToWorld::from({-5, -3, 0})}, std::array{Tint{green}});
    put({.color = red}, {50, 0, 0});
    const std::initializer_list<vec2> places{{-5, 3}, {5, 0}, {5, 2}, {0, -3}, {-5, -3}, {0, 0}};
    show();
    EXPECT_EQ(colors_at(places), "rrgbg ");
    EXPECT_EQ(stats().seen, 5U);
    world.set_enabled(front, false);
    show();
    EXPECT_EQ(colors_at(places), "rggb  ");
    show();
    EXPECT_EQ(stats().uploaded, 0U);
}

TEST_F(Surfaces, AreLitByTheSunAndTheAmbientAndFadeInFog) {
    put({.color = {0.8F, 0.8F, 0.8F, 1}, .shine = 0});
    put({.color = {0.8F, 0.8F, 0.8F, 1}, .shine = 0}, {3, 0, 0}, {-1, 1, 1});
    environment().ambient = vec3(0.5F);
    environment().sun_color = {0.75F, 0, 0};
    show();
    const double shade = 0.75 * 0.5 * 0.5;
    EXPECT_COLOR(at({0, 0}), 204.0 * glm::sqrt(glm::dvec3(shade + 0.75 * 0.75, shade, shade)));
    EXPECT_EQ(at({3, 0}), at({0, 0})) << "a mirrored one is not inside out";
    for (const float side : {-1.0F, 1.0F})
        put({.color = {0.8F, 0.8F, 0.8F, 0.5F}, .shine = 0}, {6 * side, 0, 0}, {side, 1, 1});
    show();
    for (const float side : {-1.0F, 1.0F}) EXPECT_COLOR(at({6 * side, 0}), at({0, 0}) / 2);
    camera().turn(math::pi, 0);
    environment().sun_size = 0;
    environment().fog_start = -10.5F;
    environment().fog_depth = 10;
    show();
    EXPECT_COLOR(at({0, 0}), 102 * std::sqrt(static_cast<float>(shade)));
}

TEST_F(Surfaces, CastShadowsAlsoFromOutsideThePicture) {
    environment().towards_sun = {1, 0, 1};
    put({.shine = 0}, {0, 0, -0.5F}, {20, 10, 1});
    put({}, {12, 2, 12});
    put({.casts_shadow = false}, {12, -2, 12});
    put({.color = vec4(0.5F)}, {9, 2, 12});
    show();
    EXPECT_LT(at({0, 2}).r, at({0, -2}).r - 50);
    for (const vec2 sunny : {vec2(-3, 2), vec2(0, 0), vec2(8, -4)}) EXPECT_EQ(at(sunny), at({0, -2}));
    world.singleton<Quality>().shadow_size = 0;
    show();
    EXPECT_EQ(at({0, 2}), at({0, -2}));
}

TEST_F(Surfaces, MixFromFarToNearOrAdd) {
    const Look glass{.blend = Blend::mix, .lit = false};
    const Entity near = put(glass, {0, 0, 1});
    world.add(near, Tint{{1, 0, 0, 0.5F}});
    world.add(put(glass, {0, 0, -1}), Tint{{0, 1, 0, 0.5F}});
    put({.color = {0, 0, 1, 0.5F}, .lit = false}, {0, 0, -3});
    for (const float z : {0.0F, 2.0F}) put({.color = {1, 0.5F, 0, 0.4F}, .blend = Blend::add, .lit = false}, {3, 0, z});
    put(glass, {-3, 0, 0});
    put({.color = blue, .lit = false}, {-3, 0, 2});
    show();
    EXPECT_COLOR(at({0, 0}), 128, 64, 32);
    EXPECT_COLOR(at({3, 0}), 204, 102, 0);
    EXPECT_COLOR(at({-3, 0}), 0, 0, 255);
    world.get<LocalToWorld>(near).value[3].z = -2;
    show();
    EXPECT_COLOR(at({0, 0}), 64, 128, 32);
}

TEST_F(Surfaces, ShowTexturesUprightWithTheirHoles) {
    assets().add("picture", four_pixels, {.smooth = false, .faces_camera = false});
    put({.model = "picture", .blend = Blend::cutout}, {-5, 0, 0}, vec3(4));
    put({.model = "picture"}, {5, 0, 0}, {-4, 4, 4});
    show();
    EXPECT_EQ(colors_at({{-6, 1}, {-4, 1}, {-6, -1}, {-4, -1}, {4, 1}, {6, 1}, {4, -1}, {6, -1}}), "rgb gr b");
    assets().add("own", Texture{1, 1, {0, 0, 255, 255}});
    put({.texture = "own"});
    show();
    EXPECT_EQ(colors_at({{0, 0}}), "b");
    assets().add("own", Texture{1, 1, {0, 255, 0, 255}});
    show();
    EXPECT_EQ(colors_at({{0, 0}}), "g");
}

TEST_F(Surfaces, SpritesFaceTheCameraAndEachPlaysItsOwnFrame) {
    assets().add("cells", four_pixels, {.columns = 2, .rows = 2, .rate = 60});
    for (const float cell : {0.0F, 1.0F, 2.0F})
        world.add(put({.model = "cells"}, {0, 3 - 3 * cell, 0}, vec3(2)), Playback{.time = (cell + 0.5F) / 60});
    camera().turn(math::pi / 2, 0);
    show();
    EXPECT_COLOR(at({0.8F, 2.2F}), 255, 0, 0);
    EXPECT_EQ(colors_at({{0, 3}, {0, 0}, {0, -3}}), "rgb");
    EXPECT_EQ(stats().draws, 2U);
    app.tick();
    show();
    EXPECT_EQ(colors_at({{0, 3}, {0, 0}, {0, -3}}), "gb ");
}

TEST_F(Surfaces, TheOpaquePartOfASpriteHidesWhateverIsBehindIt) {
    assets().add("dot", Texture{1, 1, {255, 255, 255, 255}}, SpriteSheet());
    put({.model = "dot", .color = red}, {-3, 0, 1});
    put({.model = "dot", .color = red}, {3, 0, -2});
    put({.model = "dot", .color = green}, vec3(0), vec3(9));
    put({.model = "dot", .color = blue, .blend = Blend::add}, {0, 0, 0.5F}, vec3(9));
    show();
    EXPECT_COLOR(at({-3, 0}), 255, 0, 0);
    EXPECT_COLOR(at({3, 0}), 0, 255, 255);
}

TEST_F(Surfaces, EdgesAreSmoothedUnlessThatIsOff) {
    put({.lit = false}, {0.05F, 0, 0});
    show();
    EXPECT_COLOR(pixel(105, 50), 128);
    world.singleton<Quality>().samples = 1;
    show();
    EXPECT_EQ(pixel(105, 50).r % 255, 0);
}

TEST_F(Surfaces, CoarserLevelsTakeOverWithDistance) {
    camera().orthographic = false;
    assets().add("thing", Mesh::cube({1, 0, 0}), {{Mesh::cube({0, 1, 0}), 12}});
    put({.model = "thing"});
    show();
    EXPECT_EQ(colors_at({{0, 0}}), "r");
    camera().zoom(1.5F);
    show();
    EXPECT_EQ(colors_at({{0, 0}}), "g");
    world.singleton<Quality>().detail = 2;
    show();
    EXPECT_EQ(colors_at({{0, 0}}), "r");
}

TEST_F(Surfaces, GlideBetweenTicksButNotInAPauseOrALeap) {
    app.add_system("move", [](Query<Position> all) { all.each([](Position& position) { position.value.x += 2; }); });
    const Entity entity = put({.max_glide = 3}, {-8, 0, 0});
    const auto left_edge = [&](double ticks) { return show(ticks), lit().low.x; };
    show(1);
    show(1);
    EXPECT_EQ(left_edge(1.25), 95 - 35);
    EXPECT_EQ(left_edge(0.5), 95 - 25);
    EXPECT_EQ(stats().uploaded, 0U);
    EXPECT_EQ(left_edge(1.75), 95 + 10);
    app.set_paused(true);
    EXPECT_EQ(left_edge(1), 95 + 20);
    app.set_paused(false);
    world.get<Position>(entity).value.x = -8;
    EXPECT_EQ(left_edge(1), 95 - 60);
}

TEST_F(Surfaces, AUsersShaderMovesVerticesAndPaintsPixels) {
    assets().add(
        "mine",
        Shader{"\xEF\xBB\xBF// 魚 void paint(\r"
               "void shape (inout Vertex v) { v.position.y += v.values.x + 60.0 * time + float(0 * gl_VertexID); }\r\n"
               "void paint(inout Pixel p) { if (p.position.x < 0.0) discard; else p.color.rb *= 0.0; }"});
    world.add(put({.shader = "mine", .margin = 4}), ShaderValues{{2, 0, 0, 0}});
    app.tick();
    show();
    EXPECT_EQ(colors_at({{0.3F, 3}, {-0.3F, 3}, {0.3F, 0}}), "g  ");

    assets().add("mine", Shader{"/* one\ntwo */\nvoid shape(inout Vertex v) { v.positoin.y = 0.0; }"});
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"'mine'", ":3", "positoin"}));
    EXPECT_NE(at({0, 0}), ivec3(0));
    for (const auto& [glsl, phrase] :
         {std::pair{"void shaep(inout Vertex v) {}", "neither void shape"},
          {"void shape(inout Vertex v) {} void paint(Pixel p) {}", "must be inout"},
          {"uniform highp float u_speed;\nvoid shape(inout Vertex v) {}", "are taken"},
          {"#version 410\nvoid shape(inout Vertex v) {}", "leave out"},
          {"uniform ivec2 u; void shape(inout Vertex v) { v.position.xy += vec2(u); }", "its uniform 'u' must be"},
          {"void shape(inout Vertex uniformly) {", "lacks a }"}}) {
        assets().add("mine", Shader{glsl});
        show({}, 1);
        EXPECT_TRUE(support::mentions(stats().problems.at(0), {phrase}));
    }
}

TEST_F(Surfaces, TheSkyHasItsColoursAndASun) {
    environment() = {.above = {1, 0, 0}, .horizon = {0, 1, 0}, .below = {0, 0, 1}, .towards_sun = {0, 0, 1}};
    camera().orthographic = false;
    std::string seen;
    for (const float pitch : {-1.5F, 0.0F, 1.5F}) {
        camera().pitch = pitch;
        show();
        seen += colors_at({{0, 0}});
    }
    EXPECT_EQ(seen, "rgb");
    camera().look(vec3(0), {0, 0, 5});
    show();
    EXPECT_COLOR(at({0, 0}), 255);
}

}  // namespace
