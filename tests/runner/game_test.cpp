#include <shoal/runner.hpp>

#include "games.hpp"
#include "runner/playing.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace own {

enum class Mood : std::uint8_t { calm, angry = 200 };
SHOAL_REFLECT_ENUM(Mood, calm, angry);

struct Position {
    Mood named, nameless;
};
SHOAL_REFLECT(Position, named, nameless);

struct Numbers {
    std::vector<float> singles;
    std::vector<double> doubles;
    std::string text;
};
SHOAL_REFLECT(Numbers, singles, doubles, text);

}  // namespace own

namespace shoal {
namespace {

/// Runs a game for no ticks, and returns what it has printed on standard error.
std::string run_headless(const Game& game, std::vector<std::string> words = {}) {
    words.insert(words.begin(), {"--ticks", "0"});
    const playing::Outcome outcome = playing::play(game, words);
    EXPECT_EQ(outcome.status, 0);
    return outcome.errors;
}

TEST(Game, DumpsEnumsByNameAndTellsNamesakesApart) {
    const support::TempFolder folder;
    const auto build = [](App& app) {
        app.world().spawn(own::Position{own::Mood::angry, own::Mood{7}});
        app.world().spawn(Position{{1, 2, 3}}, Velocity{});
    };
    run_headless({.build = build}, {"--dump", folder.path("a.json")});
    const std::string dump = folder.read("a.json");
    for (const char* part :
         {R"("own::Position":{"named":"angry","nameless":7})", R"("shoal::Position":[1,2,3])", R"("Velocity":[0,0,0])"})
        EXPECT_NE(dump.find(part), std::string::npos) << dump;
}

struct Smoking {
    static constexpr auto shoal_kind = ComponentKind::sparse;
    int puffs = 0;
};
SHOAL_REFLECT(Smoking, puffs);

struct Lends {
    static constexpr auto shoal_kind = ComponentKind::relation;
    int coins = 0;
};
SHOAL_REFLECT(Lends, coins);

TEST(Game, DumpsSparseComponentsAndPairs) {
    const support::TempFolder folder;
    const auto build = [](App& app) {
        const Entity first = app.world().spawn(Smoking{3});
        app.world().relate(first, Lends{5}, app.world().spawn());
        app.world().relate(first, Lends{6}, first);
    };
    run_headless({.build = build}, {"--dump", folder.path("a.json")});
    const char* const expected = R"({"Smoking":3,"Lends":[{"target":"1:1","value":5},{"target":"0:1","value":6}]})";
    EXPECT_NE(folder.read("a.json").find(expected), std::string::npos) << folder.read("a.json");
}

TEST(Game, DumpsEachNumberWithItsFewestDigits) {
    const support::TempFolder folder;
    own::Numbers numbers{
        {0.1F, 2, -0.0F, 1e10F, 1e-7F, NAN, -INFINITY}, {0.1, 1.0 / 3, 1e300}, "\"0.10000000000000000\xff"};
    std::string decimals;
    // Among so many are some for which the JSON library alone would write 17 digits.
    for (int digits = 10'001; digits < 30'000; digits += 10) {
        for (const char* zeros : {"0.", "0.0", "0.00"}) {
            const std::string decimal = zeros + std::to_string(digits);
            numbers.singles.push_back(std::stof(decimal));
            decimals.append(",").append(decimal);
        }
    }
    run_headless({.build = [&](App& app) { app.world().spawn(numbers); }}, {"--dump", folder.path("a.json")});
    const std::string expected = R"({"Numbers":{"singles":[0.1,2,-0.0,10000000000,1e-07,"nan","-inf")" + decimals +
                                 R"(],"doubles":[0.1,0.3333333333333333,1e+300],"text":"\"0.10000000000000000)" +
                                 "\uFFFD\"}}}\n]}\n";
    EXPECT_TRUE(folder.read("a.json").ends_with(expected)) << folder.read("a.json").substr(0, 200);
}

TEST(Game, RemarksOnAMissingModelUnlessItsViewMayBringIt) {
    const auto build = [](App& app) { app.world().spawn(Look{.model = "shpere"}, LocalToWorld{}); };
    EXPECT_NE(run_headless({.build = build}).find("'shpere'"), std::string::npos);
    EXPECT_EQ(run_headless({.build = build, .view = [](App& /*app*/) {}}), "");
}

TEST(Game, NoOutputReplacesAFileThatItReadsHoweverLate) {
    const support::TempFolder folder;
    const std::string table = folder.path("table");
    folder.write("table", "precious");
    const auto read = [&] { EXPECT_TRUE(read_file(table, 100)); };
    const Game games[] = {{.build = [&](App& /*app*/) { read(); }},
                          {.start = [&](App& /*app*/) { return read(), Status(); }},
                          {.build = [&](App& app) { app.add_system("read", read); }},
                          {.build = [&](App& app) { app.run_hooks().protect(table); }}};
    for (const Game& game : games) {
        for (const char* flag : {"--save", "--record", "--dump", "--trace"}) {
            const playing::Outcome outcome = playing::play(game, {"--ticks", "1", flag, folder.path("./table")});
            EXPECT_EQ(outcome.status, 1);
            EXPECT_TRUE(support::mentions(outcome.errors, {"cannot write", "that file"}));
            EXPECT_EQ(folder.read("table"), "precious");
        }
    }
}

TEST(Game, ALinkToAFileThatItWillMakeIsRefusedAtTheStart) {
    const support::TempFolder folder;
    std::filesystem::create_symlink("log", folder.path("link"));
    const Game game{.build = [&](App& app) { app.run_hooks().protect(folder.path("log")); }};
    const playing::Outcome outcome = playing::play(game, {"--save", folder.path("link")});
    EXPECT_EQ(std::pair(outcome.status, outcome.hash), std::pair(1, std::string()));
}

TEST(Game, SaysWhatHasNoEffectOnAReplayThatStartsFromASave) {
    const support::TempFolder folder;
    const Game game{.build = [](App& app) {
        app.settings().add("game.size", app.world().set_singleton(Scale()).value.x, 0, 9, "");
    }};
    run_headless(game, {"--save", folder.path("save")});
    run_headless(game, {"--load", folder.path("save"), "--record", folder.path("replay")});
    EXPECT_EQ(run_headless(game, {"--replay", folder.path("replay")}), "");
    EXPECT_TRUE(support::mentions(
        run_headless(game, {"--replay", folder.path("replay"), "--seed", "2", "--set", "game.size=3"}),
        {"--seed has no effect", "game.size has no effect"}));
}

TEST(Game, OnlyASaveReplacesTheFileThatWasLoaded) {
    const support::TempFolder folder;
    run_headless({}, {"--save", folder.path("a")});
    std::filesystem::create_hard_link(folder.path("a"), folder.path("b"));
    EXPECT_EQ(playing::play({}, {"--load", folder.path("a"), "--dump", folder.path("b")}).status, 1);
    EXPECT_EQ(run_headless({}, {"--load", folder.path("a"), "--save", folder.path("a")}), "");
}

TEST(Game, StartsWithTheSeedAndTheSettingsOfTheSaveThatItLoads) {
    const support::TempFolder folder;
    std::pair<std::uint64_t, float> at_start;
    const Game game{
        .build =
            [](App& app) { app.settings().add("game.size", app.world().set_singleton(Scale()).value.x, 0, 9, ""); },
        .start =
            [&](App& app) {
                at_start = {app.world().singleton<Seed>().value, app.world().singleton<Scale>().value.x};
                return Status();
            }};
    run_headless(game, {"--seed", "8", "--set", "game.size=7", "--save", folder.path("a")});
    at_start = {};
    run_headless(game, {"--load", folder.path("a")});
    EXPECT_EQ(at_start, std::pair(std::uint64_t{8}, 7.0F));
}

TEST(Game, KnowsWhichOptionsTheUserGave) {
    const support::TempFolder folder;
    folder.write("own.toml", "version = 1\nseed = 5\n[settings.app]\ntick_rate = 60\n");
    GivenOptions given;
    const Game game{.scene = folder.read("own.toml"),
                    .start = [&](App& app) { return given = app.world().singleton<GivenOptions>(), Status(); }};
    const auto given_with = [&](std::vector<std::string> words) {
        run_headless(game, std::move(words));
        return std::pair(given.has_seed, given.has_setting("app.tick_rate"));
    };
    EXPECT_EQ(given_with({"--save", folder.path("save")}), std::pair(false, false));
    EXPECT_EQ(given_with({"--load", folder.path("save")}), std::pair(false, false));
    EXPECT_EQ(given_with({"--seed", "5"}), std::pair(true, false));
    EXPECT_EQ(given_with({"--set", "App.Tick_Rate=60"}), std::pair(false, true));
    EXPECT_EQ(given_with({folder.path("own.toml")}), std::pair(true, true));
}

TEST(Game, IsAllThatASampleIs) {
    const support::TempFolder folder;
    const std::pair<Game, std::vector<std::string>> samples[] = {
        {boids::game(), {"--set", "boids.count=50"}},
        {crowd::game(), {"--set", "crowd.count=20"}},
        {danmaku::game(), {}},
        {horde::game(), {"--set", "horde.enemies=20"}},
        {microworld::game(), {"--set", "microworld.scenario=lake"}},
        {whales::game(), {"--set", "whales.fish=100"}}};
    for (const auto& [game, small] : samples) {
        const auto play = [&game = game](std::vector<std::string> words, const std::vector<std::string>& more = {}) {
            words.insert(words.end(), more.begin(), more.end());
            const playing::Outcome outcome = playing::play(game, words);
            EXPECT_EQ(std::pair(outcome.status, outcome.errors), std::pair(0, std::string())) << game.name;
            return outcome.hash;
        };
        const std::string whole = play({"--ticks", "4"}, small);
        play({"--ticks", "2", "--save", folder.path("save")}, small);
        EXPECT_EQ(play({"--ticks", "2", "--load", folder.path("save"), "--record", folder.path("replay")}), whole);
        EXPECT_EQ(play({"--replay", folder.path("replay")}), whole);
    }
}

}  // namespace
}  // namespace shoal
