#include "ui/desk.hpp"

namespace desk {
namespace {

using Layout = Desk;

vec2 size_of(UiRect rect) { return rect.high - rect.low; }

TEST_F(Layout, PanelsKeepTheirMarginsInTheirAreasAtAnyWindowSize) {
    show([&] {
        ui().panel({.at = {0, 0}}, {}, [&] { ui().label("first"); });
        ui().panel({.at = {1, 1}, .margin = {10, 20}}, {}, [&] { ui().label("last"); });
        ui().panel({.area = {0.5F, 0, 0.5F, 0.5F}}, {}, [&] { ui().label("quarter"); });
    });
    EXPECT_EQ(rect_of("first").low, vec2(16));
    EXPECT_LT(glm::distance(rect_of("last").high, vec2(1270, 700)), 0.01F);
    EXPECT_LT(glm::distance(rect_of("quarter").center(), vec2(960, 180)), 0.01F);

    world.singleton<Window>().set_size({300, 300});
    settle();
    EXPECT_LT(glm::distance(rect_of("last").high, vec2(710, 700)), 0.01F);
}

TEST_F(Layout, RowsShareOutTheirRoomAndColumnsStack) {
    show([&] {
        ui().panel({.at = {0, 0}, .margin = vec2(0)}, {.size = {400, 0}, .padding = 10, .gap = 5}, [&] {
            ui().row({}, [&] {
                ui().label("left");
                ui().space();
                ui().label("right");
            });
            ui().button("below");
        });
    });
    EXPECT_EQ(rect_of("left").low, vec2(10));
    EXPECT_NEAR(rect_of("right").high.x, 390, 0.01F);
    EXPECT_EQ(rect_of("below").low, vec2(10, 10 + 24 + 5));
    EXPECT_EQ(size_of(rect_of("below")).x, 380);
}

TEST_F(Layout, ALabelWrapsToTheHeightThatTheCanvasMeasures) {
    const std::string_view text = "a sentence that is far too long for one line of this panel";
    show([&] { ui().panel({}, {.size = {200, 0}}, [&] { ui().label(text); }); });
    const vec2 measured = world.singleton<Canvas>().measure(text, {.wrap = 200});
    EXPECT_LE(measured.x, 200);
    EXPECT_GE(measured.y, 3 * 24);
    EXPECT_EQ(size_of(rect_of(text)).y, measured.y);
}

TEST_F(Layout, TextIsKernedJoinedAndBrokenWhereItsScriptAllows) {
    auto& canvas = world.singleton<Canvas>();
    const auto width = [&](std::string_view text) { return canvas.measure(text).x; };
    EXPECT_LT(width("AV"), width("A") + width("V") - 0.5F);
    EXPECT_LT(width("بب"), 2 * width("ب") - 2) << "an Arabic letter is narrower where it joins the next";
    EXPECT_EQ(width("e\u0301"), width("é"));

    const float two = width("日本") + 0.1F;
    EXPECT_EQ(canvas.measure("日本語の文章", {.wrap = two}).y, 3 * 24);
    EXPECT_EQ(canvas.measure("日本。語", {.wrap = two}).y, 3 * 24) << "no line starts with a full stop";
    EXPECT_EQ(canvas.measure("one\ntwo\xFF").y, 2 * 24);
}

TEST_F(Layout, ANineSliceKeepsItsBorder) {
    Texture frame{3, 3, std::vector<std::uint8_t>(36, 255)};
    frame.pixels[16] = frame.pixels[17] = 0;
    world.singleton<Assets>().add("frame", frame);
    show([&] {
        auto& canvas = world.singleton<Canvas>();
        canvas.image("frame", {0, 0}, {600, 600}, {.border = 1, .border_scale = 20, .smooth = false});
        canvas.image("frame", {640, 0}, {1240, 600}, {.smooth = false});
    });
    EXPECT_EQ(color_at({10, 300}), ivec3(255));
    EXPECT_EQ(color_at({40, 300}), ivec3(0, 0, 255));
    EXPECT_EQ(color_at({680, 300}), ivec3(255));
}

TEST_F(Layout, AFollowerShowsOverItsEntityInEachCameraThatFacesIt) {
    const Entity entity = world.spawn(Position{{1, 0, 0}}, LocalToWorld::from({1, 0, 0}));
    world.set_singleton(Camera::flat(10));
    Camera behind{.target = {0, 0, 20}, .yaw = math::pi, .pitch = 0, .control = CameraControl::none};
    world.set_singleton(Viewports{.main = {0, 0, 0.5F, 1}, .others = {{Camera::flat(10), {0.5F, 0, 0.5F, 1}}}});
    show([&] { ui().follow(entity, {}, {}, [&] { ui().bar(1, {40, 40}, vec4(1, 0, 0, 1)); }); });
    EXPECT_EQ(color_at({320 + 72, 340}), ivec3(255, 0, 0));
    EXPECT_EQ(color_at({960 + 72, 340}), ivec3(255, 0, 0));

    world.singleton<Viewports>().others[0].camera = behind;
    settle();
    for (int x = 650; x < 1280; x += 20) EXPECT_EQ(color_at({x, 340}), ivec3(0));
    world.destroy(entity);
    settle();
    EXPECT_EQ(color_at({320 + 72, 340}), ivec3(0));
}

TEST_F(Layout, TranslationsChangeWhatShowsAndNotWhatIsFound) {
    ui().translations = {{"Go", "A much longer word"}};
    show([&] { ui().panel({}, {.align = UiAlign::start}, [&] { ui().label("Go"); }); });
    const float translated = size_of(rect_of("Go")).x;
    show([&] { ui().panel({}, {}, [&] { ui().label("Go", {.is_verbatim = true}); }); });
    EXPECT_GT(translated, 3 * size_of(rect_of("Go")).x);
}

TEST_F(Layout, MisuseFailsACheck) {
    EXPECT_CHECK(ui().button("alone"), "inside a screen");
    EXPECT_CHECK(ui().panel({}, {}, [&] { ui().screen("inner", [] {}); }), "cannot be inside");
    const std::function<void()> nest = [&] { ui().row({}, nest); };
    EXPECT_CHECK(ui().panel({}, {}, nest), "nest 64 deep");
}

}  // namespace
}  // namespace desk
