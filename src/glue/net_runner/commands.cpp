// Gives a program whose game has an OnlineGame the subcommands `serve` and `join`.

#include <shoal/core/detail/glue.hpp>
#include <shoal/net.hpp>
#include <shoal/runner/command_line.hpp>

#include <cctype>

#include "glue/net_runner/hosting.hpp"
#include "glue/net_runner/join.hpp"
#include "glue/net_runner/serve.hpp"

namespace shoal::detail::net_runner {
namespace {

/// The network's figures for the summary. Empty for a world that is not online.
std::vector<Stat> net_stats(const World& world) {
    const auto* const net = world.try_singleton<NetStats>();
    if (!net) return {};
    std::vector<Stat> stats{{"snapshots", net->snapshots},           {"replicated_entities", net->replicated},
                            {"bytes_received", net->bytes_received}, {"bytes_sent", net->bytes_sent},
                            {"round_trip_ms", net->round_trip_ms},   {"loss", net->loss},
                            {"rejected_packets", net->rejected}};
    if (world.has_singleton<Server>()) {
        stats.emplace_back("clients", world.singleton<Peers>().all.size());
        stats.emplace_back("late_inputs", net->late_inputs);
    } else {
        stats.emplace_back("corrections", net->corrections);
    }
    return stats;
}

/// Wraps an online game's `build` and `stats`, so that each of its runs has the network's settings and figures.
void add_settings_and_stats(Game& game) {
    game.build = [build = game.build, online = *game.extension<OnlineGame>()](App& app) {
        if (build) build(app);
        add_server_settings(app, online);
    };
    game.stats = [own = game.stats](const World& world) {
        std::vector<Stat> stats = own ? own(world) : std::vector<Stat>();
        std::ranges::copy(net_stats(world), std::back_inserter(stats));
        return stats;
    };
}

std::string capitalized(std::string name) {
    if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    return name;
}

void add_listen_flag(cli::Command& command, OnlineOptions& online, const Game& game, const std::string& help) {
    const bool has_own_transport = game.extension<OnlineGame>()->server_options.transport != nullptr;
    command.add_option("--listen", "HOST:PORT", help, [&online, has_own_transport](const std::string& text) -> Status {
        online.address = text;
        if (has_own_transport) return {};  // Only the transport knows the form of its addresses.
        if (text.find(':') != std::string::npos && !text.starts_with(':') && !text.ends_with(':')) return {};
        return Error{"--listen: '" + text.substr(0, 100) + "' is not HOST:PORT, such as 0.0.0.0:7777"};
    });
}

void add_name_flag(cli::Command& command, OnlineOptions& online, const Game& game) {
    command.add_text(
        "--name", "TEXT", online.name,
        "Your name online. With the same, you get your " + game.extension<OnlineGame>()->player_noun + " back");
}

void add_secret_flag(cli::Command& command, OnlineOptions& online) {
    command.add_file("--secret-file", "F", online.secret_file,
                     "What server and players share (default: $SHOAL_SECRET, or none)");
}

void add_hosting(cli::CommandLine& line, const Game& game) {
    cli::Command& run = line.run();
    auto& online = line.make<OnlineOptions>();
    add_listen_flag(run, online, game,
                    "Where " + capitalized(game.name) + " listens if you host it (default: 127.0.0.1:7777)");
    add_name_flag(run, online, game);
    add_secret_flag(run, online);
    run.set_action([&] { return make_hosting_task(line.program(), run.run_options(), online); });
}

void add_serve(cli::CommandLine& line, const Game& game) {
    const cli::Program& program = line.program();
    const std::string example = program.name + " serve" + (program.main_game ? "" : " " + game.name);
    cli::Command& serve =
        line.add_run_command("serve", "Run " + capitalized(game.name) + " for others to join, with no window",
                             {"--print-scene", "--debugger", "--screenshot", "--replay"});
    if (!program.main_game) serve.set_help("scene", game.name + ", or a scene file (.toml) of it");
    serve.set_help("--headless", "A server always is");
    serve.set_help("--ticks", "Stop after N ticks (default: at Ctrl-C or SIGTERM)");
    auto& online = line.make<OnlineOptions>();
    add_listen_flag(serve, online, game, "Where to listen (default: 127.0.0.1:7777, for this machine only)");
    add_secret_flag(serve, online);
    serve.set_footer("Example: " + example + " --listen 0.0.0.0:7777 --secret-file " + game.name + ".secret");
    serve.set_action([&program, &options = serve.run_options(), &online, example]() -> cli::Outcome {
        if (!program.main_game && options.scene.empty()) return cli::Exit::usage({"which game? Try: " + example});
        return std::make_unique<ServerRun>(program, options, online);
    });
}

void add_join(cli::CommandLine& line, const Game& game) {
    const cli::Program& program = line.program();
    const std::string example = program.name + " join 127.0.0.1:7777";
    cli::Command& join = line.add_run_command("join", "Play on a server",
                                              {"scene", "--print-scene", "--save", "--load", "--record", "--replay"});
    join.set_help("--headless", "Open no window, and let the computer play");
    join.set_help("--ticks", "Leave after N ticks of play (default: when the window closes)");
    join.set_help("--seed", "Seed of the simulated link, as link.seed");
    auto& online = line.make<OnlineOptions>();
    online.address.clear();
    join.add_argument("address", online.address, "HOST:PORT");
    join.add_number("--bots", online.bots, 1, 256, "Join as N players, whom the computer plays, with no window");
    add_name_flag(join, online, game);
    add_secret_flag(join, online);
    join.set_footer("Example: " + example + " --name Ada --set link.round_trip_ms=150");
    join.set_action([&program, &game, &options = join.run_options(), &online, example]() -> cli::Outcome {
        if (online.address.empty()) return cli::Exit::usage({"which server? Try: " + example});
        if (online.bots > 0 && (options.screenshot || options.debugger))
            return cli::Exit::usage({"bots have no window, so --bots cannot go with --screenshot or --debugger"});
        return make_join_task(program, game, options, online);
    });
}

void add_commands(cli::CommandLine& line) {
    const Game* const game = first_online(std::as_const(line.program()).games());
    if (!game) return;
    for (Game* each : line.program().games()) {
        const auto* const online = each->extension<OnlineGame>();
        if (!online) continue;
        SHOAL_REQUIRE(each == game, "a program can have one OnlineGame, but ", game->name, " and ", each->name,
                      " both have one");
        SHOAL_REQUIRE(!online->server_options.secret && online->server_options.address == ServerOptions().address,
                      "OnlineGame::server_options cannot set the address or the secret: --listen and --secret-file do");
        add_settings_and_stats(*each);
    }
    if (game->extension<OnlineGame>()->can_host) add_hosting(line, *game);
    add_serve(line, *game);
    add_join(line, *game);
}

}  // namespace
}  // namespace shoal::detail::net_runner

SHOAL_DETAIL_GLUE(net_runner, shoal::detail::net_runner::add_commands);
