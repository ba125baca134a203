#include <shoal/app.hpp>

#include <cmath>

#include "support/checks.hpp"

namespace {

using namespace shoal;

class Actions : public testing::Test {
protected:
    Actions() {
        EXPECT_TRUE(input.bind("jump", {"Space", "pad a"}));
        EXPECT_TRUE(input.bind("right", {"d", "right", "-a", "-left", "pad left x", "mouse x"}));
        app.add_system("feed",
                       [this](Input& fed) {
                           for (const auto& [control, value] : std::exchange(events, {})) fed.feed(control, value);
                       })
            .in(groups::initialization);
        app.add_system("count", [this](const Input& seen) { ticks.push_back(seen.tick("jump")); });
    }

    void frame(int tick_count, std::vector<std::pair<const char*, float>> happening = {}) {
        events = std::move(happening);
        app.frame(tick_count * double{Time().dt});
    }

    App app{{.threads = 1}};
    Input& input = app.add_plugin(InputPlugin{}).world().singleton<Input>();
    std::vector<std::pair<const char*, float>> events;
    std::vector<Action> ticks;
};

TEST_F(Actions, ATapReachesOneTickHoweverFramesFall) {
    frame(0, {{"space", 1}, {"space", 0}});
    EXPECT_TRUE(input.frame("jump").pressed());
    frame(0);
    EXPECT_FALSE(input.frame("jump").pressed());
    frame(3);
    frame(2, {{"space", 1}, {"pad a", 1}, {"space", 0}});
    std::string seen;
    for (const Action& tick : ticks) seen += detail::concat({tick.presses, tick.releases, tick.held() ? "h " : "- "});
    EXPECT_EQ(seen, "11h 00- 00- 10h 00h ");
}

TEST_F(Actions, APauseSavesNothingUp) {
    app.set_paused(true);
    frame(1, {{"space", 1}, {"space", 0}});
    app.set_paused(false);
    frame(1);
    EXPECT_EQ(ticks.at(0).presses, 0);
}

TEST_F(Actions, KeysSticksAndTheMouseShareAnAxis) {
    frame(1, {{"pad left x", 0.25F}, {"mouse x", 3}, {"mouse x", 4}});
    EXPECT_EQ(std::pair(input.frame("right").value, input.frame("right").motion), std::pair(0.25F, 7.0F));
    frame(1, {{"a", 1}, {"left", 1}});
    EXPECT_EQ(std::pair(input.frame("right").value, input.frame("right").motion), std::pair(-0.75F, 0.0F));
    frame(1, {{"d", 1}});
    EXPECT_EQ(input.frame("right").value, 0);
    EXPECT_TRUE(input.bind("right", {"d"}));
    EXPECT_EQ(input.frame("right").value, 1);
}

TEST_F(Actions, NameTheNearestToAMistake) {
    EXPECT_ERROR(input.bind("jump", {"w", "spcae"}), "'jump'", "'space'");
    EXPECT_ERROR(input.bind("jump", {"esc"}), "'escape'");
    EXPECT_ERROR(input.bind("jump", {"shift"}), "'left shift'");
    frame(1, {{"space", 1}});
    EXPECT_TRUE(input.frame("jump").held());
    EXPECT_CHECK(input.frame("jmup"), "'jump'");
    EXPECT_CHECK(input.feed("w", NAN), "'w'");
}

}  // namespace
