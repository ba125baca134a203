#include <shoal/core/input_file.hpp>

#include "menus/loaders.hpp"
#include "menus/parlour.hpp"

namespace parlour {
namespace {

class Options : public testing::Test {
protected:
    support::TempFolder folder;
    support::Warnings warnings;
    const std::string sample = *read_file(SAMPLES "version1.json", 4096);
};

TEST_F(Options, WhatIsChangedIsThereInTheNextRun) {
    {
        Session game(folder);
        game.open("options").press({"Language", "Window", "Quality", "Music"});
        game.tap({"left", "left"});
        game.press({"Shake", "Controls", "Space"});
        game.tap({"k"});
        game.best = 70;
    }
    Session game(folder);
    EXPECT_EQ(game.ui().translate("Play"), "Spielen");
    EXPECT_EQ(game.world.singleton<Window>().size(), ivec2(960, 540));
    EXPECT_EQ(game.world.singleton<Quality>().tier, QualityTier::medium);
    EXPECT_FLOAT_EQ(game.volume("music"), 0.81F);
    EXPECT_EQ(std::pair(game.shake, game.best), std::pair(false, 70));
    EXPECT_EQ(game.input().controls_of("jump"), (std::vector<std::string>{"pad a", "k"}));
}

TEST_F(Options, NothingIsWrittenUntilSomethingChanges) {
    Session(folder).open("options").press({"Back"});
    EXPECT_EQ(folder.file_count(), 0);
}

TEST_F(Options, Version1StillOpensHoweverAnEditorHasSavedIt) {
    std::string edited = "\xEF\xBB\xBF// mine\n" + sample;
    edited.replace(edited.find("\"1200\""), 6, "1200");
    for (std::size_t at = 0; (at = edited.find('\n', at)) != std::string::npos; at += 2) edited.insert(at, "\r");
    for (const std::string& text : {sample, edited}) {
        folder.write("options.json", text);
        Session game(folder);
        const auto& online = game.world.set_singleton(OnlineMenu());
        game.settle(1);
        EXPECT_EQ(std::tuple(game.best, game.shake, game.volume("music"), online.name, online.address),
                  std::tuple(1200, false, 0.25F, "Åsa", "192.168.1.5:7777"));
        EXPECT_EQ(binding_text(game.input(), {"", "right", -1}, DeviceKind::keyboard_and_mouse), "J");
        EXPECT_EQ(game.world.singleton<Window>().size().y, 540);
        EXPECT_EQ(support::Warnings::take(), "");
    }
}

TEST_F(Options, AGivenSettingWinsForOneRunAndUnknownEntriesStay) {
    folder.write("options.json", R"({"version": 1, "settings": {"game.best": 9, "game.old": 3}})");
    {
        Session game(folder, {{"game.best", "500"}});
        game.open("options").press({"Shake"});
        EXPECT_EQ(game.best, 500);
    }
    EXPECT_EQ(Session(folder).best, 9);
    EXPECT_TRUE(support::mentions(folder.read("options.json"), {"game.old", "game.shake"}));
}

TEST_F(Options, TwoRunsAtOnceKeepEachOthersChanges) {
    {
        Session first(folder);
        Session second(folder);
        first.open("options").press({"Shake"});
        second.settle();
        second.best = 4;
    }
    const Session game(folder);
    EXPECT_EQ(std::pair(game.shake, game.best), std::pair(false, 4));
}

TEST_F(Options, AReplayWritesNone) {
    {
        Session game(folder);
        game.app.run_hooks().make_read_only();
        game.settle();
        game.best = 4;
    }
    EXPECT_EQ(folder.file_count(), 0);
}

TEST_F(Options, AFileThatCannotBeReadIsSetAsideWithAMessage) {
    const std::string start = R"({"version": 1, "settings": {"game.shake": false}, )";
    const std::string nested = std::string(30'000, '[') + std::string(30'000, ']');
    const std::pair<std::string, std::string_view> cases[] = {
        {sample.substr(0, 100), "line 6"},
        {"", "line 1"},
        {"[1]", "no version"},
        {R"({"version": 2})", "version 2"},
        {start + R"("volume": {}})", "'volumes'"},
        {start + R"("controls": {"jump": "space"}})", "controls.jump"},
        {start + R"("general": {"name": )" + nested + "}}", "general.name"},
        {start + std::string(70'000, ' ') + "}", "65"}};
    for (int count = 1; const auto& [text, phrase] : cases) {
        folder.write("options.json", text);
        const std::string aside = "options.json.damaged" + (count == 1 ? "" : std::to_string(count));
        Session game(folder);
        game.settle();
        EXPECT_TRUE(support::mentions(support::Warnings::take(), {phrase, aside}));
        EXPECT_EQ(std::tuple(game.menus().page(), game.shake, folder.file_count()),
                  std::tuple("message", true, count++));
        EXPECT_EQ(folder.read(aside), text);
    }
}

TEST_F(Options, OneWrongValueCostsNoOther) {
    const std::pair<std::string, std::string_view> cases[] = {{R"(}, "volumes": {"music": -1)", "music"},
                                                              {R"(}, "general": {"Quality": "best")", "quality 'best'"},
                                                              {R"(}, "general": {"widht": 3)", "'width'? The"},
                                                              {R"(}, "controls": {"jump": ["spcae"])", "'space'"},
                                                              {R"(, "game.shake": "maybe")", "game.shake"}};
    for (const auto& [rest, phrase] : cases) {
        const support::TempFolder own;
        const std::string text = R"({"version": 1, "settings": {"game.best": 9)" + rest + "}}";
        own.write("options.json", text);
        for (const std::string_view page : {"message", ""}) {
            Session game(own);
            game.settle();
            EXPECT_EQ(std::pair(game.menus().page(), game.best), std::pair(page, 9));
        }
        EXPECT_TRUE(support::mentions(support::Warnings::take(), {phrase}));
        EXPECT_EQ(own.read("options.json.damaged"), text);
    }
}

TEST_F(Options, AChangeOutlastsAFailedWriteAndAFileThatIsDamagedMeanwhile) {
    const std::string huge(70'000, 'x');
    {
        Session game(folder);
        game.settle();
        game.best = 4;
        std::filesystem::remove(folder.path());
        for (int attempt = 0; attempt < 2; ++attempt) game.menus().save_options();
        EXPECT_EQ(std::ranges::count(support::Warnings::take(), '\n'), 1);
        folder.write("options.json", huge);
    }
    EXPECT_EQ(Session(folder).best, 4);
    EXPECT_EQ(folder.read("options.json.damaged"), huge);
}

TEST_F(Options, AnyMutationIsRefusedOrSurvivesBeingWritten) {
    Random random(1);
    int taken = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string text = sample;
        text[random.below(static_cast<std::uint32_t>(text.size()))] = static_cast<char>(random.below(256));
        taken += loaders::options(text) ? 1 : 0;
    }
    EXPECT_TRUE(taken > 100 && taken < 1900) << taken;
}

}  // namespace
}  // namespace parlour
