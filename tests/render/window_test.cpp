#include <SDL.h>

#include <algorithm>

#include "render/hud/text_shaper.hpp"
#include "render/studio.hpp"
#include "render/window/adaptive_tier.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace studio;
using Windows = Studio;

TEST_F(Windows, DrawTheEdgesOfABoxAndNotItsInside) {
    canvas().box({-4, -3, 0}, {4, 3, 0}, blue);
    show();
    EXPECT_EQ(colors_at({{-4, 0}, {4, 0}, {0, 3}, {0, -3}, {0, 0}}), "bbbb ");
    show();
    EXPECT_EQ(lit().size(), 0);
}

TEST_F(Windows, TheHudKeepsItsPlacesAtAnySize) {
    EXPECT_EQ(canvas().size(), vec2(1440, 720));
    canvas().rectangle({72, 72}, {144, 360}, {1, 0, 0, 0.5F});
    show();
    EXPECT_COLOR(pixel(15, 30), 128, 0, 0);
    EXPECT_EQ(vec4(vec2(lit().low), vec2(lit().high)), vec4(10, 10, 19, 49));

    canvas().text("HHH\nH", canvas().size() / 2.0F, {.size = 144, .anchor = vec2(0.5F), .shadow = false});
    show();
    EXPECT_LT(glm::distance(vec2(lit().low + lit().high) / 2.0F, vec2(100, 50)), 2.5F);
    EXPECT_NEAR(lit().high.y - lit().low.y, 32, 3);
}

TEST_F(Windows, ShowAnyTextAsItIs) {
    const auto printed = [&](std::string_view text) {
        canvas().print(text);
        return show().pixels;
    };
    EXPECT_NE(printed("%s%n"), printed("%s"));
    EXPECT_NE(printed("é"), printed("?"));
    EXPECT_EQ(printed("a\xFF\xE9z\xF0\x9F"), printed("a\uFFFD\uFFFDz\uFFFD"));
    // More than fits in the texture at once.
    const std::vector before = printed("Shoal");
    canvas().text("ABCDEFGHIJKLMNOPQRSTUVWXYZ", {5000, 0}, {.size = 7000});
    EXPECT_EQ(printed("Shoal"), before);

    detail::TextShaper without_a_font{detail::Fonts()};
    const std::vector<detail::PlacedGlyph> glyphs = without_a_font.shape("H魚?").glyphs;
    EXPECT_GT(std::ranges::count(without_a_font.fonts().draw(glyphs.at(0).id, 24).coverage, 255), 40);
    EXPECT_EQ(glyphs.at(1).id.index, glyphs.at(2).id.index);
}

TEST_F(Windows, SaveAPng) {
    const support::TempFolder folder;
    EXPECT_ERROR(world.singleton<Window>().capture().save_png(folder.path("early.png")), "empty");
    put({.color = red, .lit = false});
    EXPECT_TRUE(show().save_png(folder.path("shot.png")));
    EXPECT_EQ(load_texture(folder.path("shot.png"))->pixels.at(std::size_t{4} * (50 * 200 + 100)), 255);
    EXPECT_ERROR(image.save_png(folder.path("missing/shot.png")), "missing/shot.png");
}

TEST_F(Windows, RefuseNonsense) {
    EXPECT_ERROR(Window::open({.width = 0}), "1 to 8192");
    EXPECT_ERROR(Window::open({.offscreen = true, .font = "gone.ttf"}), "cannot open", "gone.ttf");
    EXPECT_ERROR(Window::open({.offscreen = true, .font = TESTS "assets/samples/arm.gltf"}), "no TrueType");
    EXPECT_CHECK(canvas().draw({}, {}, std::array{Tint{}}), "0 matrices with 1 tints");
    put({});
    camera().distance = NAN;
    show();
    EXPECT_EQ(stats().seen, 0U);
}

TEST_F(Windows, ReadAGamepadUntilItIsUnplugged) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    ASSERT_EQ(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
    const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    SDL_Joystick* const pad = SDL_JoystickOpen(index);
    auto& input = world.singleton<Input>();
    ASSERT_TRUE(input.bind("fire", {"pad right bumper"}));
    show(1);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, 1);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -32'768);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 3000);
    show(1);
    EXPECT_TRUE(input.frame("fire").pressed());
    EXPECT_EQ(vec2(input.frame("camera.turn").value, input.frame("camera.forward").value), vec2(0, 1));
    SDL_JoystickDetachVirtual(index);
    show(1);
    EXPECT_FALSE(input.frame("fire").held() || input.frame("camera.forward").held());
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

TEST_F(Windows, EachGamepadIsAPlayerOfItsOwnWhicheverOthersGo) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    ASSERT_EQ(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
    const auto plug_in = [] {
        return SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0));
    };
    SDL_Joystick* const first = plug_in();
    SDL_Joystick* const second = plug_in();
    auto& input = world.singleton<Input>();
    input.set_player_count(3);
    ASSERT_TRUE(input.bind("fire", {"pad a"}));
    const auto firing = [&] {
        show(1);
        return std::array{input.frame("fire", 0).held(), input.frame("fire", 1).held(), input.frame("fire", 2).held()};
    };
    show(1);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, 1);
    EXPECT_EQ(firing(), (std::array{false, false, true}));
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, 1);
    EXPECT_EQ(firing(), (std::array{false, true, true}));
    SDL_JoystickDetachVirtual(0);
    EXPECT_EQ(firing(), (std::array{false, false, true}));
    SDL_JoystickDetachVirtual(0);
    EXPECT_EQ(firing(), (std::array{false, false, false}));
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

TEST_F(Windows, TheCameraOrbitsFliesAndFollows) {
    const auto hold = [&](const char* key) {
        world.singleton<Input>().feed(key, 1);
        app.frame(0.2);
        world.singleton<Input>().feed(key, 0);
    };
    camera() = {.yaw = 0, .pitch = 0};
    hold("right");
    hold("w");
    EXPECT_LT(glm::distance(camera().eye(), 10.0F * vec3(std::sin(0.3), 0, std::cos(0.3))), 1e-4);

    camera() = {.yaw = 0, .pitch = 0, .control = CameraControl::fly};
    hold("right");
    hold("w");
    EXPECT_LT(glm::distance(camera().eye(), vec3(0, 0, 10) + 2.0F * vec3(std::sin(0.3), 0, -std::cos(0.3))), 1e-4);

    const Entity runner = put({});
    world.add(runner, Rotation{math::look_rotation({1, 0, 0})});
    app.add_system("run", [](Query<Position> all) { all.each([](Position& position) { position.value.x += 2; }); });
    camera() = {.control = CameraControl::follow, .follows = runner, .trail = 0, .swing = 0.005F};
    for (const double ticks : {1.0, 1.0, 1.0, 0.4, 0.4, 0.4}) show(ticks);
    EXPECT_NEAR(camera().yaw, -math::pi / 2, 1e-3);
    EXPECT_NEAR(camera().target.x, world.get<Position>(runner).value.x - 2 * 0.8, 1e-3);
    world.destroy(runner);
    show(1);
}

TEST_F(Windows, TheSensitivityScalesTheMouseAndNotTheKeys) {
    auto& input = world.singleton<Input>();
    input.bind("camera.turn", {"mouse x", "right"}).require();
    for (const CameraControl control : {CameraControl::orbit, CameraControl::fly}) {
        camera() = {.yaw = 0, .control = control, .sensitivity = 0.5F};
        input.feed("mouse x", 100);
        app.frame(0.2);
        EXPECT_NEAR(camera().yaw, -0.3, 1e-4);
        camera().yaw = 0;
        input.feed("right", 1);
        app.frame(0.2);
        input.feed("right", 0);
        EXPECT_NEAR(std::abs(camera().yaw), 0.3, 1e-4);
    }
}

TEST(Window, LeavesTextInputOffSoThatNoInputMethodTakesTheKeys) {
    const Window window = *Window::open({.width = 16, .height = 16, .offscreen = true});
    EXPECT_EQ(SDL_IsTextInputActive(), SDL_FALSE);
}

TEST(AdaptiveTier, FallsWhileFramesAreSlowAndIsTriedAgainEverMoreSeldom) {
    detail::AdaptiveTier chooser;
    const auto frames_until_change = [&](double seconds) {
        int frames = 0;
        for (const QualityTier before = chooser.tier(); chooser.tier() == before && frames < 5000; ++frames)
            chooser.add_frame(seconds);
        return frames;
    };
    EXPECT_EQ(frames_until_change(0.04), 5000);
    EXPECT_EQ(frames_until_change(0.001), 5000);
    EXPECT_EQ(frames_until_change(0.2), 6);
    EXPECT_EQ(chooser.tier(), QualityTier::medium);
    EXPECT_EQ(frames_until_change(0.04), 5000);
    EXPECT_EQ(frames_until_change(0.016), 240);
    EXPECT_EQ(frames_until_change(0.2) + frames_until_change(0.2), 12);
    EXPECT_EQ(chooser.tier(), QualityTier::low);
    EXPECT_EQ(frames_until_change(0.2), 5000);
    EXPECT_EQ(frames_until_change(0.016), 3840);
    EXPECT_EQ(chooser.tier(), QualityTier::medium);
}

}  // namespace
