#include <shoal/runner.hpp>

#include <gtest/gtest.h>

#include "support/temp_folder.hpp"

namespace own {

enum class Mood : std::uint8_t { calm, angry = 200 };
SHOAL_REFLECT_ENUM(Mood, calm, angry);

struct Position {
    Mood named, nameless;
};
SHOAL_REFLECT(Position, named, nameless);

}  // namespace own

namespace shoal {
namespace {

/// What it has printed on standard error.
std::string run_headless(const Game& game, std::vector<const char*> words = {}) {
    words.insert(words.begin(), {"game", "--headless", "--ticks", "0"});
    testing::internal::CaptureStderr();
    EXPECT_EQ(run_game(static_cast<int>(words.size()), words.data(), game), 0);
    return testing::internal::GetCapturedStderr();
}

TEST(Game, DumpsEnumsByNameAndTellsNamesakesApart) {
    const support::TempFolder folder;
    const auto build = [](App& app) {
        app.world().spawn(own::Position{own::Mood::angry, own::Mood{7}});
        app.world().spawn(Position{{1, 2, 3}}, Velocity{});
    };
    run_headless({.build = build}, {"--dump", folder.path("a.json").c_str()});
    const std::string dump = folder.read("a.json");
    for (const char* part :
         {R"("own::Position":{"named":"angry","nameless":7})", R"("shoal::Position":[1,2,3])", R"("Velocity":[0,0,0])"})
        EXPECT_NE(dump.find(part), std::string::npos) << dump;
}

TEST(Game, RemarksOnAMissingModelUnlessItsViewMayBringIt) {
    const auto build = [](App& app) { app.world().spawn(Look{.model = "shpere"}, LocalToWorld{}); };
    EXPECT_NE(run_headless({.build = build}).find("'shpere'"), std::string::npos);
    EXPECT_EQ(run_headless({.build = build, .view = [](App& /*app*/) {}}), "");
}

}  // namespace
}  // namespace shoal
