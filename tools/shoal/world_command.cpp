#include "world_command.hpp"

#include <fmt/core.h>

#include "runner/flags.hpp"

namespace tool {
namespace {

using shoal::Error;
using shoal::Status;

struct Wording {
    const char* command;
    const char* purpose;
    const char* subject;
    const char* subject_help;
    const char* example;
    FlagWording flags = {};
};

const Wording& wording_of(WorldCommand::Role role) {
    static const Wording wordings[] = {
        {"run", "Run a sample or a scene", "scene",
         "A sample (whales, boids, crowd, danmaku, microworld), or a scene file (.toml)",
         "Example: shoal run boids --set boids.count=100000 --set boids.wall_scale=50"},
        {"serve",
         "Run Whales for others to join, with no window",
         "scene",
         "whales, or a scene file (.toml) of it",
         "Example: shoal serve whales --listen 0.0.0.0:7777 --secret-file pod.secret",
         {.omitted = {"--print-scene", "--debugger", "--screenshot", "--replay"},
          .headless = "A server always is",
          .ticks = "Stop after N ticks (default: at Ctrl-C or SIGTERM)"}},
        {"join",
         "Play on a server",
         "address",
         "HOST:PORT",
         "Example: shoal join 127.0.0.1:7777 --name Ada --set link.round_trip_ms=150",
         {.omitted = {"--print-scene", "--save", "--load", "--record", "--replay"},
          .headless = "Open no window, and let the computer play",
          .ticks = "Leave after N ticks of play (default: when the window closes)",
          .seed = "Seed of the simulated link, as link.seed"}},
    };
    return wordings[static_cast<int>(role)];
}

Status read_address(const std::string& text, std::string& address) {
    address = text;
    if (text.find(':') != std::string::npos && !text.starts_with(':') && !text.ends_with(':')) return {};
    return Error{fmt::format("--listen: '{:.100}' is not HOST:PORT, such as 0.0.0.0:7777", text)};
}

}  // namespace

WorldCommand::WorldCommand(Words& parent, Role role)
    : words_(parent.add_command(wording_of(role).command, wording_of(role).purpose)) {
    options_.is_server = role == Role::server;
    options_.is_client = role == Role::client;
    const Wording& wording = wording_of(role);
    words_.add_subject(wording.subject, options_.scene, wording.subject_help);
    add_run_flags(words_, options_, wording.flags);
    add_online_flags(role);
    words_.set_footer(wording.example);
}

void WorldCommand::add_online_flags(Role role) {
    if (role == Role::client) {
        words_.add_value(
            "--bots", "N", "Join as N players, whom the computer plays, with no window",
            [this](const std::string& text) { return read_number("--bots", text, options_.bots.emplace(), 1, 256); });
    } else {
        words_.add_value("--listen", "HOST:PORT",
                         role == Role::server ? "Where to listen (default: 127.0.0.1:7777, for this machine only)"
                                              : "Where Whales listens if you host it (default: 127.0.0.1:7777)",
                         [this](const std::string& text) { return read_address(text, options_.address); });
    }
    if (role != Role::server)
        words_.add_value("--name", "TEXT", "Your name online. With the same, you get your whale back",
                         keep_in(options_.name));
    words_.add_value("--secret-file", "F", "What server and players share (default: $SHOAL_SECRET, or none)",
                     keep_in(options_.secret_file));
}

shoal::Result<Command> WorldCommand::finish() {
    if (const Status read = words_.read(); !read) return read.error();
    if (options_.scene.empty()) {
        return Error{options_.is_client   ? "which server? Try: shoal join 127.0.0.1:7777"
                     : options_.is_server ? "which game? Try: shoal serve whales"
                                          : "which sample? Try: shoal run boids"};
    }
    if (options_.is_client) options_.address = std::exchange(options_.scene, "whales");
    if (options_.bots && (options_.screenshot || options_.debugger))
        return Error{"bots have no window, so --bots cannot go with --screenshot or --debugger"};
    options_.headless = options_.headless || options_.is_server || options_.bots;
    std::vector<shoal::Assignment> secret;
    if (options_.secret_file) secret.push_back({"--secret-file", *options_.secret_file});
    if (const Status valid = check_run_flags(options_, secret); !valid) return valid.error();
    return Command(options_);
}

}  // namespace tool
