// A game with a flag and two subcommands of its own. Try `rain --help`, `rain --storm`, `rain forecast --days 3` and
// `rain measure --json`.

#include <shoal/runner.hpp>

#include <cstdio>

using namespace shoal;

struct Drop {};
SHOAL_REFLECT(Drop);

bool is_storm = false;

void build(App& app) {
    app.add_system("rain", [](Commands& commands) {
        for (int i = 0; i < (is_storm ? 10 : 1); ++i) commands.spawn(Drop{});
    });
}

void commands(cli::CommandLine& line) {
    line.run().add_flag("--storm", is_storm, "Rain ten times as hard");

    int& days = line.make<int>();
    cli::Command& forecast = line.add_command("forecast", "Print the weather to come", [&days] {
        if (days == 0) return cli::Exit::usage({"forecast needs --days"});
        for (int day = 1; day <= days; ++day) std::printf("Day %d: rain\n", day);
        return cli::Exit();
    });
    forecast.add_number("--days", days, 1, 14, "How far to look ahead");

    cli::Command& measure =
        line.add_run_command("measure", "Rain for a second, with no window", {"--headless", "--ticks"});
    measure.run_options().headless = true;
    measure.run_options().ticks = 60;
    measure.add_flag("--storm", is_storm, "Rain ten times as hard");
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "rain", .build = build, .commands = commands}); }
