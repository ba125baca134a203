#include <shoal/scene/replay.hpp>
#include <shoal/scene/save.hpp>

#include "menus/parlour.hpp"

namespace parlour {
namespace {

class Pages : public testing::Test {
protected:
    Pages() { game.settle(); }

    std::uint64_t tick() const { return game.world.singleton<const Time>().tick; }
    std::string bound(const MenuControl& control, DeviceKind device = DeviceKind::keyboard_and_mouse) {
        return binding_text(game.input(), control, device);
    }

    support::TempFolder folder;
    Session game{folder};
};

TEST_F(Pages, EscapeOrStartPausesAndResumesAndNeverQuits) {
    for (const std::string_view control : {"escape", "pad start"}) {
        game.tap({control});
        const std::uint64_t paused_at = tick();
        game.tap({"d"});
        EXPECT_EQ(std::tuple(game.menus().page(), tick(), game.steps()), std::tuple("pause", paused_at, 0.0F));
        game.tap({control});
        EXPECT_GT(tick(), paused_at);
        EXPECT_FALSE(game.menus().is_open() || game.world.singleton<Quit>().requested);
    }
    game.open("pause").press({"Quit", "Yes"});
    EXPECT_TRUE(game.world.singleton<Quit>().requested);
}

TEST_F(Pages, APauseOfTheDebuggerOutlastsTheMenu) {
    game.app.set_paused(true);
    game.tap({"escape", "escape"});
    EXPECT_TRUE(game.app.paused() && !game.menus().is_open());
}

TEST_F(Pages, OnlineTheGameGoesOnAndCannotBeReplaced) {
    auto& online = game.world.set_singleton(OnlineMenu{.state = OnlineMenu::State::guest});
    game.tap({"escape"});
    EXPECT_FALSE(game.app.paused() || game.ui().find("Save") || game.ui().find("Back to the title"));
    game.press({"Leave", "Yes"});
    EXPECT_EQ(online.request, OnlineMenu::Request::leave);
}

TEST_F(Pages, SlotsSaveLoadAndAskBeforeTheyReplace) {
    game.tap({"d", "pad start"});
    game.choose({"Save", "Slot 2", "OK", "Resume"});
    const std::string first = folder.read("slot2.save");
    game.tap({"d", "escape"});
    game.choose({"Save", "Slot 2", "No", "Back", "Load"});
    EXPECT_EQ(folder.read("slot2.save"), first);
    EXPECT_ERROR(game.ui().press("Slot 1"), "unknown widget");
    game.choose({"Slot 2"});
    EXPECT_EQ(std::tuple(game.steps(), game.app.paused()), std::tuple(1.0F, false));

    game.tap({"d", "escape"});
    game.press({"Save", "Slot 2", "Yes", "OK"});
    EXPECT_NE(folder.read("slot2.save"), first);
}

TEST_F(Pages, ADamagedSaveIsExplainedAndChangesNothing) {
    folder.write("slot1.save", "not a save");
    game.tap({"d", "escape"});
    game.press({"Load", "Slot 1"});
    EXPECT_EQ(std::tuple(game.menus().page(), game.steps()), std::tuple("message", 1.0F));
}

TEST_F(Pages, AReplayHoldsThroughPausesLoadsAndTheTitle) {
    auto& recorder = game.app.observe<Recorder>(RecordOptions());
    game.tap({"d", "escape"});
    game.press({"Save", "Slot 1", "OK", "Back to the title", "Yes"});
    EXPECT_EQ(std::tuple(game.menus().page(), game.steps()), std::tuple("title", 0.0F));
    game.tap({"escape"});
    game.press({"Play"});
    game.tap({"a", "escape"});
    game.press({"Load", "Slot 1"});
    game.tap({"d"});
    ASSERT_TRUE(recorder.write(folder.path("a.replay")));

    App again({.threads = 1});
    build_game(again);
    desk::open_window(again);
    const auto& replay = again.observe<Replay>(*Recording::read(folder.path("a.replay")));
    while (!replay.finished() && replay.status()) again.tick();
    EXPECT_TRUE(replay.status());
    EXPECT_EQ(again.world().singleton<Walked>().steps, 2);
}

TEST_F(Pages, ARunThatStartsFromASaveHasNoTitleToGoBackTo) {
    ASSERT_TRUE(save_world(game.world, folder.path("a.save")));
    Session loaded(folder);
    ASSERT_TRUE(load_world(loaded.world, folder.path("a.save")));
    EXPECT_FALSE(loaded.open("pause").ui().find("Back to the title"));
}

TEST_F(Pages, AControlIsBoundAnewForOneDirectionAndOneDevice) {
    game.open("controls").press({"A"});
    game.tap({"space"});
    EXPECT_EQ(game.input().controls_of("right"), (std::vector<std::string>{"d", "pad left x", "-space"}));
    EXPECT_EQ(bound({"", "jump"}), "") << "a key has one use";

    game.press({"Left stick left"});
    game.input().feed("pad right y", -1);
    game.settle();
    EXPECT_EQ(bound({"", "right", -1}, DeviceKind::gamepad), "Right stick down");
    EXPECT_EQ(bound({"", "right"}, DeviceKind::gamepad), "Right stick up");

    for (const std::string_view gives_up : {"escape", "pad b"}) {
        game.press({"D"});
        game.tap({gives_up});
        EXPECT_EQ(std::tuple(bound({"", "right"}), game.menus().page()), std::tuple("D", "controls"));
    }
    game.press({"Reset"});
    EXPECT_EQ(bound({"", "jump"}) + bound({"", "right", -1}), "SpaceA");
}

TEST_F(Pages, TheOnlinePageFillsInItsRequest) {
    auto& online = game.world.set_singleton(OnlineMenu());
    game.open("online");
    for (const auto& [field, text] : {std::pair("Your name", "Ada"), {"Password", "krill"}, {"Address", "pod:1"}}) {
        game.press({field});
        game.input().feed_text(text);
        game.tap({"enter"});
    }
    game.press({"Join", "Yes", "Back"});
    EXPECT_EQ(std::tuple(online.request, online.name, online.secret, online.address),
              std::tuple(OnlineMenu::Request::join, "Ada", "krill", "pod:1"));
    EXPECT_TRUE(support::mentions(folder.read("options.json"), {"Ada", "pod:1"}));
    EXPECT_FALSE(support::mentions(folder.read("options.json"), {"krill"}));
}

TEST_F(Pages, APageCanBeReplacedAndAMistakeIsNamed) {
    game.menus().pages["pause"].body = [](App& /*app*/, Ui& ui) { ui.button("Mine"); };
    game.tap({"escape"});
    EXPECT_EQ(game.ui().focused(), "Mine");
    EXPECT_CHECK(game.menus().open("option"), "'options'");
}

TEST(MenuOptionsCheck, RefusesWhatCannotWork) {
    const auto add = [](const MenuOptions& options) {
        App app({.threads = 1});
        build_game(app);
        desk::open_window(app);
        app.settings().add("game.steps", app.world().singleton<Walked>().steps, 0, 9, "");
        app.add_plugin(MenuPlugin{options});
    };
    EXPECT_CHECK(add({.game = "../up"}), "names a folder");
    EXPECT_CHECK(add({.game = "a", .controls = {{"Fly", "fly"}}}), "'fly'", "bound before");
    EXPECT_CHECK(add({.game = "a", .settings = {{"Steps", "game.steps"}}}), "simulation's state");
}

}  // namespace
}  // namespace parlour
