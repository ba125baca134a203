#include "run_parser.hpp"

#include <shoal/jobs/job_system.hpp>

#include <fmt/core.h>

#include <charconv>

namespace tool {
namespace {

using shoal::Error;
using shoal::Result;

/// A bit for each Role.
constexpr unsigned for_run = 1;
constexpr unsigned for_serve = 2;
constexpr unsigned for_join = 4;
constexpr unsigned for_all = for_run | for_serve | for_join;

struct FileFlag {
    const char* flag;
    const char* kind;
    std::optional<std::string> RunOptions::* path;
    unsigned roles;
    const char* help;
};

constexpr FileFlag file_flags[] = {
    {"--screenshot", "F.png", &RunOptions::screenshot, for_run | for_join,
     "Write the last frame; works with no display"},
    {"--dump", "F.json", &RunOptions::dump, for_all, "Write every entity of the final world"},
    {"--save", "F", &RunOptions::save, for_run | for_serve, "Save the final world"},
    {"--load", "F", &RunOptions::load, for_run | for_serve, "Start from a saved world"},
    {"--record", "F", &RunOptions::record, for_run | for_serve, "Record the run for shoal run --replay"},
    {"--replay", "F", &RunOptions::replay, for_run, "Play a recorded run again, and stop where it differs"},
    {"--trace", "F.json", &RunOptions::trace, for_all, "Write what each thread did, for Perfetto"},
    {"--secret-file", "F", &RunOptions::secret_file, for_all,
     "What server and players share (default: $SHOAL_SECRET, or none)"},
};

/// For each Role.
struct Wording {
    const char* command;
    const char* purpose;
    const char* subject;
    const char* subject_help;
    const char* ticks_help;
    const char* example;
};

constexpr Wording wordings[] = {
    {"run", "Run a sample or a scene", "scene",
     "A sample (whales, boids, crowd, danmaku, microworld), or a scene file (.toml)",
     "Stop after N ticks (default: 600 if headless, otherwise when the window closes)",
     "Example: shoal run boids --set boids.count=100000 --set boids.wall_scale=50"},
    {"serve", "Run Whales for others to join, with no window", "scene", "whales, or a scene file (.toml) of it",
     "Stop after N ticks (default: at Ctrl-C or SIGTERM)",
     "Example: shoal serve whales --listen 0.0.0.0:7777 --secret-file pod.secret"},
    {"join", "Play on a server", "address", "HOST:PORT",
     "Leave after N ticks of play (default: when the window closes)",
     "Example: shoal join 127.0.0.1:7777 --name Ada --set link.round_trip_ms=150"},
};

/// Two uses of one file would lose one of them. Only a save may replace the one that it came from.
shoal::Status check_files_differ(const RunOptions& options) {
    std::map<std::string, std::string_view> users;
    if (ending_of(options.scene) == ".toml") users[real_path(options.scene)] = "the scene";
    for (const FileFlag& file : file_flags) {
        const std::optional<std::string>& path = options.*file.path;
        if (!path) continue;
        const auto [user, is_first] = users.emplace(real_path(*path), file.flag);
        if (is_first || (user->second == "--save" && file.path == &RunOptions::load)) continue;
        return Error{fmt::format("{} and {} both name '{}'", user->second, file.flag, *path)};
    }
    return {};
}

shoal::Status read_whole(const std::string& flag, const std::string& text, int& value, int min, int max) {
    shoal::Settings settings;
    settings.add(flag, value, min, max, "");
    return settings.set(flag, text);
}

}  // namespace

RunParser::RunParser(CLI::App& parent, Role role)
    : run_(*parent.add_subcommand(wordings[static_cast<int>(role)].command, wordings[static_cast<int>(role)].purpose)),
      options_{.role = role} {
    const Wording& wording = wordings[static_cast<int>(role)];
    const auto is = [&](unsigned roles) { return (roles >> static_cast<unsigned>(role) & 1) != 0; };
    const auto add_value = [&](unsigned roles, const std::string& flag, const char* kind, const char* help) {
        if (is(roles)) run_.add_option(flag, values_[flag], help)->type_name(kind)->take_last();
    };
    const auto add_flag = [&](unsigned roles, const char* flag, bool& value, const char* help) {
        if (is(roles)) run_.add_flag(flag, value, help);
    };

    run_.add_option(wording.subject, options_.scene, wording.subject_help)->type_name("");
    add_flag(for_run, "--headless", options_.headless, "Open no window, and tick as fast as possible");
    add_flag(for_serve, "--headless", options_.headless, "A server always is");
    add_flag(for_join, "--headless", options_.headless, "Open no window, and let the computer play");
    add_value(for_serve, "--listen", "HOST:PORT", "Where to listen (default: 127.0.0.1:7777, for this machine only)");
    add_value(for_run, "--listen", "HOST:PORT", "Where Whales listens if you host it (default: 127.0.0.1:7777)");
    add_value(for_run | for_join, "--name", "TEXT", "Your name online. With the same, you get your whale back");
    add_value(for_join, "--bots", "N", "Join as N players, whom the computer plays, with no window");
    add_value(for_all, "--ticks", "N", wording.ticks_help);
    add_value(for_all, "--threads", "N", "Threads to use (default: one for each core)");
    add_value(for_run | for_serve, "--seed", "N", "Seed of the random numbers (default: the scene's own)");
    add_value(for_join, "--seed", "N", "Seed of the simulated link, as link.seed");
    add_value(for_all, "--simd", "TARGET", "best (default), scalar, or an instruction set such as avx2");
    run_.add_option("--set", assignments_, "Change a setting; repeat for several")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    add_flag(for_all, "--list-settings", options_.list_settings, "Print the settings and their ranges");
    add_flag(for_run, "--print-scene", options_.print_scene, "Print the sample's scene file, to start your own from");
    add_flag(for_run | for_join, "--debugger", options_.debugger,
             "Start with the debugger open; F1 opens it at any time");
    for (const FileFlag& file : file_flags) add_value(file.roles, file.flag, file.kind, file.help);
    add_flag(for_all, "--json", options_.json, "Print the summary as one JSON object");
    run_.footer(wording.example);
}

Result<Command> RunParser::finish() {
    if (options_.role == Role::client) {
        if (options_.scene.empty()) return Error{"which server? Try: shoal join 127.0.0.1:7777"};
        options_.address = std::exchange(options_.scene, "whales");
    }
    if (options_.scene.empty())
        return Error{options_.role == Role::server ? "which game? Try: shoal serve whales"
                                                   : "which sample? Try: shoal run boids"};
    for (const auto& [flag, text] : values_) {
        if (run_.count(flag) == 0) continue;
        if (const shoal::Status read = read_value(flag, text); !read) return read.error();
    }
    for (const std::string& assignment : assignments_) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos) return Error{fmt::format("--set takes KEY=VALUE, not '{:.100}'", assignment)};
        options_.settings.push_back({assignment.substr(0, equals), assignment.substr(equals + 1)});
    }
    if (options_.load && options_.replay) return Error{"--replay has its own start, so it cannot go with --load"};
    if (options_.bots && (options_.screenshot || options_.debugger))
        return Error{"bots have no window, so --bots cannot go with --screenshot or --debugger"};
    options_.headless = options_.headless || options_.role == Role::server || options_.bots;
    if (const shoal::Status apart = check_files_differ(options_); !apart) return apart.error();
    return Command(options_);
}

shoal::Status RunParser::read_value(const std::string& flag, const std::string& text) {
    if (text.starts_with("--")) return Error{fmt::format("{} needs a value before {:.100}", flag, text)};
    if (flag == "--ticks") return read_whole(flag, text, options_.ticks.emplace(), 0, 1'000'000'000);
    if (flag == "--threads") return read_whole(flag, text, options_.threads, 1, shoal::JobSystem::max_threads);
    if (flag == "--bots") return read_whole(flag, text, options_.bots.emplace(), 1, 256);
    if (flag == "--listen") {
        options_.address = text;
        const bool has_both = text.find(':') != std::string::npos && !text.starts_with(':') && !text.ends_with(':');
        if (!has_both) return Error{fmt::format("--listen: '{:.100}' is not HOST:PORT, such as 0.0.0.0:7777", text)};
    }
    if (flag == "--name") options_.name = text;
    if (flag == "--seed") {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), options_.seed.emplace());
        if (error == std::errc{} && end == text.data() + text.size()) return {};
        return Error{fmt::format("--seed must be a whole number from 0 to {}, not '{:.60}'", UINT64_MAX, text)};
    }
    if (flag == "--simd") {
        const Result<shoal::SimdTarget> target = shoal::SimdTarget::named(text);
        if (!target) return target.error();
        options_.simd = *target;
        return {};
    }
    const std::string ending = ending_of(text);
    if (flag == "--screenshot" && !ending.empty() && ending != ".png") {
        return Error{fmt::format("--screenshot writes PNG, so its file cannot end in '{:.20}'", ending)};
    }
    for (const FileFlag& file : file_flags) {
        if (flag == file.flag) options_.*file.path = text;
    }
    return {};
}

}  // namespace tool
