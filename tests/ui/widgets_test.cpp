#include "ui/desk.hpp"

namespace desk {
namespace {

/// One widget of each kind.
class Form : public Desk {
protected:
    Form() {
        input().bind("jump", {"space", "pad a", "mouse left", "w"}).require();
        app.add_system("jumps", [this](const Input& devices) { jumps += devices.tick("jump").presses; });
        show([this] {
            if (is_open) ui().screen("form", [this] { declare(); }, {}, 600);
        });
    }

    void declare() {
        constexpr std::string_view names[] = {"red", "green", "blue"};
        presses += ui().button("Go") ? 1 : 0;
        ui().enabled_if(false, [&] { presses += ui().button("Never") ? 100 : 0; });
        ui().toggle("Loud", is_loud);
        ui().slider("Size", size, 0, 10, 1);
        ui().choice("Colour", color, names);
        ui().text_field("Name", name, field);
        is_open = !ui().wants_back();
    }

    void type(std::string_view text, bool is_composing = false) {
        input().feed_text(text, is_composing);
        settle();
    }

    void with(std::string_view modifier, std::initializer_list<std::string_view> keys) {
        input().feed(modifier, 1);
        tap(keys);
        input().feed(modifier, 0);
    }

    auto values() const { return std::tuple(presses, is_loud, size, color); }

    bool is_open = true;
    int jumps = 0;
    int presses = 0;
    bool is_loud = false;
    float size = 5;
    int color = 0;
    std::string name;
    UiField field;
};

TEST_F(Form, WorksByKeys) {
    tap({"enter", "down", "space", "down", "right", "right", "tab", "left"});
    EXPECT_EQ(values(), std::tuple(1, true, 7.0F, 2));
    tap({"down", "down"});
    EXPECT_EQ(ui().focused(), "Go");
    tap({"escape"});
    EXPECT_EQ(std::tuple(is_open, jumps, world.singleton<Quit>().requested), std::tuple(false, 0, false));
    tap({"space"});
    EXPECT_EQ(jumps, 1);
}

TEST_F(Form, WorksByGamepad) {
    tap({"pad a", "pad down", "pad a", "pad down", "pad left"}, 1);
    for (const float tilt : {-0.7F, -0.9F, -0.5F, 0.0F}) input().feed("pad left y", tilt);
    tap({"pad left x"});
    EXPECT_EQ(values(), std::tuple(1, true, 4.0F, 1));

    tap({"pad down", "pad a"});
    tap({"pad a", "pad down", "pad a"});
    press({"Shift", "W", "Space", "Delete"});
    tap({"pad b"});
    EXPECT_EQ(std::tuple(name, is_open, ui().focused(), jumps), std::tuple("1qW", true, "Name", 0));
}

TEST_F(Form, WorksByMouse) {
    for (const std::string_view label : {"Go", "Never", "Loud"}) click(rect_of(label).center());
    click(rect_of("Colour").high - 20.0F);
    input().feed_pointer(rect_of("Size").high.x - 100, rect_of("Size").center().y);
    input().feed("mouse left", 1);
    settle();
    input().feed_pointer(2000, 0);
    settle();
    input().feed("mouse left", 0);
    click({5, 5});
    EXPECT_EQ(values(), std::tuple(1, true, 10.0F, 1));
    EXPECT_EQ(jumps, 0);
}

TEST_F(Form, OnlyAPointerThatMovesTakesTheFocus) {
    const vec2 place = rect_of("Size").center();
    for (const auto& [shift, focus] : {std::pair(0.0F, "Go"), {0.0F, "Go"}, {1.0F, "Size"}}) {
        input().feed_pointer(place.x + shift, place.y);
        settle();
        EXPECT_EQ(ui().focused(), focus);
    }
}

TEST_F(Form, KeysThatComeInOneFrameAreAllHandledInOrder) {
    for (const std::string_view key : {"enter", "enter", "down", "enter", "down", "left"}) {
        input().feed(key, 1);
        input().feed(key, 0);
    }
    settle(12);
    EXPECT_EQ(values(), std::tuple(2, true, 4.0F, 0));
}

TEST_F(Form, AHeldKeyRepeats) {
    tap({"down", "down"});
    input().feed("right", 1);
    settle(20);
    EXPECT_EQ(size, 6);
    settle(40);
    EXPECT_EQ(size, 10);
}

TEST_F(Form, AFieldEditsWholeCharactersAndUsesTheClipboard) {
    press({"Name"});
    type("añ日\n");
    tap({"left", "backspace", "w"});
    EXPECT_EQ(name, "a日");
    with("left shift", {"end"});
    with("left ctrl", {"x"});
    tap({"home"});
    with("left ctrl", {"v", "v"});
    EXPECT_EQ(std::pair(name, world.singleton<Window>().clipboard()),
              std::pair(std::string("日日a"), std::string("日")));
    tap({"escape", "up"});
    type("no more");
    EXPECT_EQ(std::tuple(name, is_open, jumps), std::tuple("日日a", true, 0));
}

TEST_F(Form, TypingBeginsToEditAndEnterGoesOn) {
    tap({"up", "p", "space"});
    EXPECT_FALSE(ui().unused_press());
    type("A");
    type("da");
    tap({"enter", "enter"});
    EXPECT_EQ(std::pair(name, presses), std::pair(std::string("Ada"), 1));
}

TEST_F(Form, AnIdleGamepadDoesNotDisturbAnother) {
    for (const float tilt : {-0.7F, -0.8F, -0.9F}) {
        input().feed("pad left y", tilt, 0);
        input().feed("pad left y", 0, 1);
    }
    settle();
    EXPECT_EQ(ui().focused(), "Loud");
}

TEST_F(Form, AButtonMayHaveAnIconAndATooltipAndShareItsLabel) {
    world.singleton<Assets>().add("red", Texture{1, 1, {255, 0, 0, 255}});
    show([&] {
        ui().panel({.at = {0, 0}}, {}, [&] {
            for (int i = 1; i <= 2; ++i) {
                presses = ui().button("Buy", {.icon = "red", .icon_size = 64, .shows_label = false}) ? i : presses;
                if (i == 1 && ui().has_focus()) ui().label("Tip");
            }
        });
    });
    const vec2 middle = rect_of("Buy").center();
    EXPECT_EQ(color_at(middle), ivec3(255, 0, 0));
    for (const vec2 place : {vec2(600), middle, vec2(600)}) {
        input().feed_pointer(place.x, place.y);
        settle();
        EXPECT_EQ(std::pair(ui().covers_pointer(), ui().find("Tip").has_value()),
                  std::pair(place == middle, place == middle));
    }
    ASSERT_TRUE(ui().press("Buy", 1));
    settle();
    EXPECT_EQ(presses, 2);
    EXPECT_ERROR(ui().press("Buy", 2), "only 2");
}

TEST_F(Form, TheCanvasHasTheFedPointerAndForOneFrameThatOfAClick) {
    input().feed_pointer(300, 450);
    input().feed("mouse left", 1);
    input().feed_pointer(1000, 200);
    for (const vec2 place : {vec2(300, 450), vec2(1000, 200)}) {
        settle(1);
        EXPECT_EQ(world.singleton<Canvas>().pointer(), place);
    }
}

TEST_F(Form, AnInputMethodKeepsItsKeysUntilItCommits) {
    press({"Name"});
    type("a");
    type("にほ", true);
    tap({"backspace", "enter"});
    EXPECT_EQ(name, "a");
    type("日本");
    EXPECT_EQ(name, "a日本");
}

TEST_F(Form, AFieldKeepsToItsLimitAndASecretIsNotCopied) {
    field = {.max_bytes = 7, .is_secret = true};
    world.singleton<Window>().set_clipboard("before");
    press({"Name"});
    type("日本語");
    with("left ctrl", {"a", "c", "x"});
    EXPECT_EQ(name, "日本");
    EXPECT_EQ(world.singleton<Window>().clipboard(), "before");
}

TEST_F(Form, ATestPressesByLabel) {
    press({"Go", "Loud"});
    EXPECT_EQ(values(), std::tuple(1, true, 5.0F, 0));
    EXPECT_ERROR(ui().press("Lout"), "'Loud'");
    EXPECT_ERROR(ui().press("Never"), "unknown widget");
}

TEST_F(Form, OpeningLetsGoOfWhatTheGameHolds) {
    tap({"escape"});
    input().feed("w", 1);
    settle();
    EXPECT_TRUE(input().frame("jump").held());
    is_open = true;
    settle();
    EXPECT_FALSE(input().frame("jump").held());
    EXPECT_TRUE(input().is_pointer_wanted());
}

TEST_F(Form, APanelTakesOnlyTheClicksOnIt) {
    show([&] { ui().panel({}, {}, [&] { presses += ui().button("Go") ? 1 : 0; }); });
    click(rect_of("Go").center());
    EXPECT_EQ(std::pair(presses, jumps), std::pair(1, 0));
    click({5, 5});
    tap({"space"});
    EXPECT_EQ(std::pair(presses, jumps), std::pair(1, 2));
}

TEST_F(Form, TheScreenOfTheHighestOrderHasTheInput) {
    show([&] {
        ui().screen("over", [&] { presses += ui().button("Go") ? 1 : 0; }, {.order = 1});
        ui().screen("under", [&] { presses += ui().button("Go") ? 100 : 0; });
    });
    tap({"enter"});
    EXPECT_EQ(presses, 1);
}

TEST_F(Form, AListScrollsToTheFocusAndByTheWheelAndHidesWhatIsOutside) {
    show_screen([&] {
        ui().list({.size = {0, 200}}, [&] {
            for (int i = 0; i < 30; ++i) presses = ui().button(std::to_string(i)) ? i : presses;
        });
    });
    const UiRect top = rect_of("0");
    for (int i = 0; i < 12; ++i) tap({"down"});
    EXPECT_TRUE(rect_of("12").low.y > top.low.y && rect_of("12").high.y <= top.low.y + 200);
    click(rect_of("7").center());
    EXPECT_EQ(presses, 0);

    input().feed_pointer(top.center().x, top.center().y);
    input().feed("wheel", -1000);
    settle();
    EXPECT_NEAR(rect_of("29").high.y, top.low.y + 200 - 2 * 12, 0.01F);
    click(rect_of("29").center());
    EXPECT_EQ(presses, 29);
}

}  // namespace
}  // namespace desk
