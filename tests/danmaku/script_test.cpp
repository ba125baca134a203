#include "arcade.hpp"
#include "support/temp_folder.hpp"

namespace danmaku {
namespace {

using namespace shoal;

std::string scene_with(std::string_view old_text, std::string_view new_text) {
    std::string text(scene_text());
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

TEST(Script, AFaultIsNamedWithItsPlaceAndCause) {
    const char* const faults[][4] = {
        {"every = 30", "every = 0", "pattern 'reference'", "every must be from 1 to 3600, not 0"},
        {"count = 16", "cuont = 16", "cuont", "count"},
        {"curve = 1,", "curve = nan,", "curve", "nan"},
        {R"(["white", "red"])", R"(["white", "rde"])", "pattern 'reference'", "'red'"},
        {R"(["white", "red"])", "[]", "pattern 'reference'", "from 1 to 16, not 0"},
        {R"(name = "potshot")", R"(name = "reference")", "pattern 'reference'", "another has this name"},
        {R"(foe = "gnat")", R"(foe = "gant")", "stage 'The Shallows': wave 2", "'gnat'"},
        {R"(["sprinkler"])", R"(["sprinkle"])", "phase 'Garden Rain'", "'sprinkler'"}};
    for (const auto& [good, bad, place, cause] : faults)
        EXPECT_ERROR(Arcade({.scene = scene_with(good, bad)}).status, "a.toml:", place, cause);
}

TEST(Script, BurstsHaveRestsBetweenThem) {
    const Pattern pattern{.delay = 5, .every = 2, .burst = 3, .rest = 10};
    std::vector<int> ages;
    for (int age = 0; age < 38; ++age) {
        if (pattern.volley_at(age) == std::nullopt) continue;
        EXPECT_EQ(pattern.volley_at(age), static_cast<int>(ages.size()));
        ages.push_back(age);
    }
    EXPECT_EQ(ages, (std::vector{5, 7, 9, 21, 23, 25, 37}));
}

TEST(Script, ItFollowsItsFileInTheMiddleOfAGame) {
    const support::TempFolder folder;
    folder.write("a.toml", scene_text());
    Arcade arcade;
    std::string report;
    auto& watcher = arcade.app.observe<SceneWatcher>(
        *Scene::read(folder.path("a.toml")),
        [&](const Result<std::string>& outcome) { report = outcome ? *outcome : outcome.error().message; });
    const auto fired_after = [&](const std::string& text) {
        folder.write("a.toml", text);
        watcher.look();
        const BulletCounts before = arcade.bullets();
        arcade.play(30);
        return arcade.bullets().made + arcade.bullets().reused - before.made - before.reused;
    };
    arcade.play(120);

    EXPECT_EQ(fired_after(scene_with("count = 16", "count = 5")), 5U);
    EXPECT_TRUE(report.ends_with("Script is reloaded")) << report;
    EXPECT_EQ(fired_after(scene_with("count = 16", "count = -1")), 5U);
    EXPECT_TRUE(support::mentions(report, {"a.toml:", "count must be"}));
    EXPECT_EQ(fired_after(scene_with("count = 16, ", "")), 1U);  // The default, and not what it last had.

    // The foe that is firing, its stage, and the kinds of the bullets in flight all go.
    EXPECT_EQ(fired_after("singletons.Script = { bullets = [], patterns = [], foes = [], stages = [] }"), 0U);
    EXPECT_GT(arcade.bullets().alive, 0U);
    arcade.play(360);
    EXPECT_EQ(arcade.bullets().alive, 0U);
}

}  // namespace
}  // namespace danmaku
