// Gives a program the subcommands `serve` and `join`, for its games that have an OnlineGame or the RollbackPlugin.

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
    const auto* const rollback = world.try_singleton<RollbackStatus>();
    const bool is_server = world.has_singleton<Server>();
    std::vector<Stat> stats;
    if (rollback) {
        stats = {{"confirmed_tick", rollback->confirmed_tick}, {"desyncs", rollback->desyncs}};
    } else {
        stats = {{"snapshots", net->snapshots}, {"replicated_entities", net->replicated}};
    }
    if (rollback && !is_server) {
        stats.insert(stats.end(), {{"verified_ticks", rollback->verified_ticks},
                                   {"resimulated_ticks", net->resimulated_ticks},
                                   {"stalled_ticks", rollback->stalled_ticks},
                                   {"input_delay", rollback->input_delay},
                                   {"window", rollback->window}});
    }
    stats.insert(stats.end(), {{"bytes_received", net->bytes_received},
                               {"bytes_sent", net->bytes_sent},
                               {"round_trip_ms", net->round_trip_ms},
                               {"loss", net->loss},
                               {"rejected_packets", net->rejected}});
    if (is_server) {
        stats.emplace_back("clients", world.singleton<Peers>().all.size());
        stats.emplace_back("late_inputs", net->late_inputs);
    } else {
        stats.emplace_back("corrections", net->corrections);
    }
    return stats;
}

/// Singleton: the name of the game that has made this app one that can go online.
struct OnlineGameName {
    static constexpr bool shoal_transient = true;
    std::string name;
};

/// Wraps a game's `build` and `stats`, so that each of its runs has the network's settings and figures if it can go
/// online. Whether it can by rollback shows only once it is built.
void add_settings_and_stats(Game& game) {
    game.build = [original = game](App& app) {
        if (original.build) original.build(app);
        World& world = app.world();
        auto* const rollback = world.try_singleton<RollbackOptions>();
        if (world.has_singleton<OnlineGameName>() || (!rollback && !original.extension<OnlineGame>())) return;
        world.set_singleton(OnlineGameName{original.name});
        if (rollback && rollback->game.empty()) rollback->game = original.name;
        if (rollback && rollback->version.empty()) rollback->version = original.version;
        add_server_settings(app, online_game_or_defaults(std::array{&original}));
    };
    game.stats = [own = game.stats, name = game.name](const World& world) {
        std::vector<Stat> stats = own ? own(world) : std::vector<Stat>();
        const auto* const online = world.try_singleton<OnlineGameName>();
        if (!online || online->name == name) std::ranges::copy(net_stats(world), std::back_inserter(stats));
        return stats;
    };
}

std::string capitalized(std::string name) {
    if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    return name;
}

void add_listen_flag(cli::Command& command, OnlineOptions& online, const OnlineGame& game, const std::string& help) {
    const bool has_own_transport = game.server_options.transport != nullptr;
    command.add_option("--listen", "HOST:PORT", help, [&online, has_own_transport](const std::string& text) -> Status {
        online.address = text;
        if (has_own_transport) return {};  // Only the transport knows the form of its addresses.
        if (text.find(':') != std::string::npos && !text.starts_with(':') && !text.ends_with(':')) return {};
        return Error{"--listen: '" + text.substr(0, 100) + "' is not HOST:PORT, such as 0.0.0.0:7777"};
    });
}

void add_websocket_flags(cli::Command& command, OnlineOptions& online) {
    command.add_text("--websocket", "HOST:PORT", online.websocket_address, "Where to listen for browsers too");
    const auto add_origin = [&online](const std::string& text) {
        online.origins.push_back(text);
        return Status();
    };
    command.add_option("--origin", "URL", "A site whose pages may join (default: localhost)", add_origin, true);
    command.add_file("--tls-certificate", "F.pem", online.certificate_file, "For wss://, which a page on HTTPS needs");
    command.add_file("--tls-key", "F.pem", online.key_file, "That certificate's private key");
}

void add_name_flag(cli::Command& command, OnlineOptions& online) {
    command.add_text("--name", "TEXT", online.name, "Your name online. With the same, you get your seat back");
}

void add_secret_flag(cli::Command& command, OnlineOptions& online) {
    command.add_file("--secret-file", "F", online.secret_file,
                     "What server and players share (default: $SHOAL_SECRET, or none)");
}

void add_rollback_flag(cli::Command& command, OnlineOptions& online) {
    command.add_flag("--rollback", online.rollback, "Send only inputs, and let every player simulate the whole world");
}

void add_hosting(cli::CommandLine& line, const OnlineGame& game) {
    cli::Command& run = line.run();
    auto& online = line.make<OnlineOptions>();
    run.add_flag("--host", online.host, "Start a server that others can join, and play on it");
    add_rollback_flag(run, online);
    add_listen_flag(run, online, game, "Where to listen if you host (default: 127.0.0.1:7777)");
    add_websocket_flags(run, online);
    add_name_flag(run, online);
    add_secret_flag(run, online);
    run.set_action([&] { return make_hosting_task(line.program(), run.run_options(), online); });
}

void add_serve(cli::CommandLine& line, const OnlineGame& game) {
    const cli::Program& program = line.program();
    const Game* const known = program.main_game ? &*program.main_game : first_online(program.games());
    const std::string name = known ? known->name : "GAME";
    const std::string example = program.name + " serve" + (program.main_game ? "" : " " + name);
    cli::Command& serve = line.add_run_command(
        "serve", "Run " + (program.main_game ? capitalized(name) : "a game") + " for others to join, with no window",
        {"--print-scene", "--debugger", "--screenshot", "--replay", "--sync-test"});
    if (!program.main_game)
        serve.set_help("scene", "A sample that can be played online, or a scene file (.toml) of one");
    serve.set_help("--headless", "A server always is");
    serve.set_help("--ticks", "Stop after N ticks (default: at Ctrl-C or SIGTERM)");

    auto& online = line.make<OnlineOptions>();
    add_rollback_flag(serve, online);
    add_listen_flag(serve, online, game, "Where to listen (default: 127.0.0.1:7777, for this machine only)");
    add_websocket_flags(serve, online);
    add_secret_flag(serve, online);
    serve.set_footer("Example: " + example + " --listen 0.0.0.0:7777 --secret-file " + name + ".secret");
    serve.set_action([&program, &options = serve.run_options(), &online, example]() -> cli::Outcome {
        if (!program.main_game && options.scene.empty()) return cli::Exit::usage({"which game? Try: " + example});
        return std::make_unique<ServerRun>(program, options, online);
    });
}

void add_join(cli::CommandLine& line) {
    const cli::Program& program = line.program();
    const std::string example = program.name + " join 127.0.0.1:7777";
    cli::Command& join =
        line.add_run_command("join", "Play on a server",
                             {"scene", "--print-scene", "--save", "--load", "--record", "--replay", "--sync-test"});
    join.set_help("--headless", "Open no window, and let the computer play");
    join.set_help("--ticks", "Leave after N ticks of play (default: when the window closes)");
    join.set_help("--seed", "Seed of the simulated link, as link.seed");
    auto& online = line.make<OnlineOptions>();
    online.address.clear();
    join.add_argument("address", online.address, "HOST:PORT, or ws://HOST:PORT");
    join.add_number("--bots", online.bots, 1, 256, "Join as N players, whom the computer plays, with no window");
    join.add_flag("--spectate", online.spectate, "Watch a rollback game without playing");
    join.add_text("--scene", "F.toml", online.scene, "The scene file of a rollback server that was started with one");
    add_name_flag(join, online);
    add_secret_flag(join, online);
    join.set_footer("Example: " + example + " --name Ada --set link.round_trip_ms=150");
    join.set_action([&program, &options = join.run_options(), &online, example]() -> cli::Outcome {
        if (online.address.empty()) return cli::Exit::usage({"which server? Try: " + example});
        if (online.bots > 0 && (options.screenshot || options.debugger))
            return cli::Exit::usage({"bots have no window, so --bots cannot go with --screenshot or --debugger"});
        return make_join_task(program, options, online);
    });
}

void add_commands(cli::CommandLine& line) {
    const std::vector<const Game*> games = std::as_const(line.program()).games();
    const Game* const replicated = first_online(games);
    for (Game* each : line.program().games()) {
        if (const auto* const online = each->extension<OnlineGame>()) {
            SHOAL_REQUIRE(each == replicated, "a program can have one OnlineGame, but ", replicated->name, " and ",
                          each->name, " both have one");
            const ServerOptions& own = online->server_options;
            SHOAL_REQUIRE(!own.secret && own.address == ServerOptions().address && own.websocket_address.empty(),
                          "OnlineGame::server_options cannot set the address or the secret: --listen, --websocket and "
                          "--secret-file do");
        }
        add_settings_and_stats(*each);
    }
    add_hosting(line, online_game_or_defaults(games));
    add_serve(line, online_game_or_defaults(games));
    add_join(line);
}

}  // namespace
}  // namespace shoal::detail::net_runner

SHOAL_DETAIL_GLUE(net_runner, shoal::detail::net_runner::add_commands);
