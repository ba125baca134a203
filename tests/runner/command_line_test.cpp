#include <shoal/net.hpp>
#include <shoal/runner.hpp>

#include <chrono>
#include <thread>

#include "runner/playing.hpp"
#include "support/checks.hpp"

namespace shoal {
namespace {

/// A game with the flag --level, and the subcommands `count` and `short`.
class OwnCommands : public testing::Test {
protected:
    playing::Outcome run(std::vector<std::string> words) {
        const auto commands = [this](cli::CommandLine& line) {
            line.run().add_number("--level", level, 1, 9, "Where to start");
            line.add_command("count", "Count something", [this] { return cli::Exit{level, "counted"}; })
                .add_number("--up-to", level, 1, 9, "How far");
            cli::Command& brief = line.add_run_command("short", "Run three ticks", {"--ticks"});
            brief.run_options().ticks = 3;
            brief.add_file("--log", "F", line.make<std::optional<std::string>>(), "A file of its own");
        };
        return playing::run({.commands = commands}, std::move(words));
    }

    int level = 0;
};

TEST_F(OwnCommands, AppearInTheHelp) {
    EXPECT_TRUE(support::mentions(run({"--help"}).output, {"--level N", "Where to start", "count", "Run three ticks"}));
    EXPECT_TRUE(support::mentions(run({"short", "--help"}).output, {"--log F", "--screenshot"}));
}

TEST_F(OwnCommands, GetTheirValuesAndGiveTheStatus) {
    EXPECT_EQ(run({"--headless", "--ticks", "0", "--level", "4"}).status, 0);
    EXPECT_EQ(level, 4);
    const playing::Outcome counted = run({"count", "--up-to", "7"});
    EXPECT_EQ(std::pair(counted.status, counted.errors), std::pair(7, std::string("game: counted\n")));
}

TEST_F(OwnCommands, RunTheGameWithItsStandardFlags) {
    const playing::Outcome outcome = run({"short", "--headless", "--json", "--seed", "5"});
    EXPECT_NE(outcome.hash, "");
    EXPECT_EQ(outcome.hash, playing::play({}, {"--ticks", "3", "--seed", "5"}).hash);
}

TEST_F(OwnCommands, AreRefusedAsTheBuiltInOnesAre) {
    const std::pair<std::vector<std::string>, const char*> mistakes[] = {
        {{"--levle", "1"}, "did you mean '--level'"},
        {{"--level", "10"}, "from 1 to 9"},
        {{"cuont"}, "did you mean 'count'"},
        {{"count", "--up-too", "1"}, "did you mean '--up-to'"},
        {{"count", "more"}, "unexpected 'more'"},
        {{"--headless", "short"}, "--headless goes after the command: game short --headless"},
        {{"short", "--ticks", "1"}, "game short does not take --ticks"},
        {{"short", "--dump", "a", "--log", "./a"}, "--dump and --log both name"}};
    for (const auto& [words, phrase] : mistakes) {
        const playing::Outcome outcome = run(words);
        EXPECT_EQ(outcome.status, 2) << phrase;
        EXPECT_TRUE(support::mentions(outcome.errors, {phrase}));
    }
}

TEST(CommandLine, ANameThatIsTakenFailsACheck) {
    const auto commands = [](cli::CommandLine& line) {
        EXPECT_CHECK(line.run().add_flag("--json", line.make<bool>(), ""), "cannot add '--json'");
        EXPECT_CHECK(line.run().add_number("count", line.make<int>(), 0, 9, ""), "a flag starts with '--'");
        EXPECT_CHECK(line.run().set_help("--absent", ""), "no flag or argument '--absent'");
    };
    EXPECT_EQ(playing::play({.commands = commands}, {"--ticks", "0"}).status, 0);
}

TEST(CommandLine, OnlyAGameThatCanGoOnlineHasTheNetworksSettings) {
    const auto says = [](const Game& game, const char* flag, const char* text) {
        return playing::run(game, {flag}).output.find(text) != std::string::npos;
    };
    const Game online{.extensions = {OnlineGame{.protocol = Protocol("test")}}};
    EXPECT_TRUE(says(online, "--help", "serve") && says(online, "--list-settings", "net.max_clients"));
    const Game rollback{.build = [](App& app) { app.add_plugin(RollbackPlugin{}); }};
    EXPECT_TRUE(says(rollback, "--list-settings", "link.loss") && says(rollback, "--help", "--host"));
    EXPECT_TRUE(
        support::mentions(playing::run({}, {"serve"}).errors, {"neither an OnlineGame nor the RollbackPlugin"}));
    EXPECT_FALSE(says({}, "--list-settings", "net."));
}

TEST(CommandLine, AnOnlineGameSetsTheServersDefaultsAndItsTransportAndAClientHasSettingsOfItsOwn) {
    int volume = 5;
    const OnlineGame online{
        .protocol = Protocol("test"),
        .client = [&](App& app) { app.settings().add("sound.volume", volume, 0, 10, "loudness"); },
        .server_options = {.max_clients = 4, .transport = memory_transport()},
        .check_options =
            [](const ServerOptions& options) { return options.max_clients <= 4 ? Status() : Error{"four at most"}; }};
    const Game game{.extensions = {online}};
    EXPECT_EQ(playing::play(game, {"--ticks", "1"}).status, 0);
    EXPECT_TRUE(support::mentions(playing::play(game, {"--set", "net.max_clients=5"}).errors, {"four at most"}));

    const playing::Outcome outcome =
        playing::capture({"serve", "--listen", "lobby", "--threads", "1"}, [&](int argc, auto argv) {
            GameLoop server(argc, argv, game);
            const auto join_with = [&](const char* setting) {
                const char* const joining[] = {"game", "join", "lobby", "--headless", "--ticks=3", "--set", setting};
                GameLoop client(7, joining, game);
                while (server.frame() && client.frame()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
                return client.finish();
            };
            EXPECT_EQ(join_with("app.tick_rate=5"), 2);
            const int status = join_with("sound.volume=9");
            return status + server.finish();
        });
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_TRUE(support::mentions(outcome.errors, {"listening on lobby", "joined from"}));
    EXPECT_EQ(volume, 9);
}

TEST(CommandLine, AHostCanOwnTheLoopsOfAServerAndItsClient) {
    const Game game{.extensions = {OnlineGame{.protocol = Protocol("test")}}};
    const playing::Outcome outcome =
        playing::capture({"serve", "--listen", "127.0.0.1:0", "--threads", "1"}, [&](int argc, auto argv) {
            GameLoop server(argc, argv, game);
            if (!server.is_real_time()) return -1;
            const std::string address = server.app()->world().singleton<Server>().address();
            const char* const joining[] = {"game", "join", address.c_str(), "--headless", "--ticks=3", "--threads=1"};
            GameLoop client(6, joining, game);
            while (server.frame() && client.frame()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
            return client.finish() + server.finish();
        });
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_TRUE(support::mentions(outcome.errors, {"player 1", "joined from 127.0.0.1"}));
}

}  // namespace
}  // namespace shoal
