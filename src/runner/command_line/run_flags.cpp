#include "runner/command_line/run_flags.hpp"

#include <shoal/jobs/job_system.hpp>
#include <shoal/runner/paths.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "runner/samples.hpp"

namespace shoal::detail::runner {
namespace {

using cli::RunOptions;

struct FileFlag {
    const char* flag;
    const char* kind;
    std::optional<std::string> RunOptions::* path;
    const char* help;
};

constexpr FileFlag file_flags[] = {
    {"--screenshot", "F.png", &RunOptions::screenshot, "Write the last frame; works with no display"},
    {"--dump", "F.json", &RunOptions::dump, "Write every entity of the final world"},
    {"--save", "F", &RunOptions::save, "Save the final world"},
    {"--load", "F", &RunOptions::load, "Start from a saved world"},
    {"--record", "F", &RunOptions::record, "Record the run for --replay"},
    {"--replay", "F", &RunOptions::replay, "Play a recorded run again, and stop where it differs"},
    {"--trace", "F.json", &RunOptions::trace, "Write what each thread did, for Perfetto"},
};

Status read_ticks(const std::string& text, RunOptions& options) {
    Settings reader;
    reader.add("--ticks", options.ticks.emplace(), 0, 1'000'000'000, "");
    return reader.set("--ticks", text);
}

Status read_seed(const std::string& text, RunOptions& options) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), options.seed.emplace());
    if (error == std::errc{} && end == text.data() + text.size()) return {};
    return Error{fmt::format("--seed must be a whole number from 0 to {}, not '{:.60}'", UINT64_MAX, text)};
}

Status read_simd(const std::string& text, RunOptions& options) {
    const Result<SimdTarget> target = SimdTarget::named(text);
    if (!target) return target.error();
    options.simd = *target;
    return {};
}

Status read_assignment(const std::string& text, RunOptions& options) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) return Error{fmt::format("--set takes KEY=VALUE, not '{:.100}'", text)};
    options.settings.push_back({text.substr(0, equals), text.substr(equals + 1)});
    return {};
}

}  // namespace

void add_standard_flags(cli::Command& command, const cli::Program& program,
                        const std::vector<std::string_view>& omitted) {
    RunOptions& options = command.run_options();
    const auto is_wanted = [&](std::string_view name) { return std::ranges::count(omitted, name) == 0; };
    const auto add_flag = [&](const char* flag, bool& value, const char* help) {
        if (is_wanted(flag)) command.add_flag(flag, value, help);
    };
    const auto add_option = [&](const char* flag, const char* kind, const char* help,
                                Status (*read)(const std::string&, RunOptions&), bool repeats = false) {
        const auto reader = [read, &options](const std::string& text) { return read(text, options); };
        if (is_wanted(flag)) command.add_option(flag, kind, help, reader, repeats);
    };

    if (is_wanted("scene")) {
        command.add_argument("scene", options.scene,
                             program.main_game ? "A scene file (.toml) to start with, in place of the game's own"
                                               : fmt::format("A sample ({}), or a scene file (.toml)",
                                                             fmt::join(sample_names(program), ", ")));
    }
    add_flag("--headless", options.headless, "Open no window, and tick as fast as possible");
    add_option("--ticks", "N", "Stop after N ticks (default: 600 if headless, otherwise when the window closes)",
               read_ticks);
    if (is_wanted("--threads")) {
        command.add_number("--threads", options.threads, 1, JobSystem::max_threads,
                           "Threads to use (default: one for each core)");
    }
    add_option("--seed", "N", "Seed of the random numbers (default: the scene's own)", read_seed);
    add_option("--simd", "TARGET", "best (default), scalar, or an instruction set such as avx2", read_simd);
    add_option("--set", "KEY=VALUE", "Change a setting; repeat for several", read_assignment, true);
    add_flag("--list-settings", options.list_settings, "Print the settings and their ranges");
    if (!program.main_game || !program.main_game->scene.empty())
        add_flag("--print-scene", options.print_scene, "Print the built-in scene, to start your own from");
    add_flag("--debugger", options.debugger, "Start with the debugger open; F1 opens it at any time");
    for (const FileFlag& file : file_flags) {
        if (is_wanted(file.flag)) command.add_file(file.flag, file.kind, options.*file.path, file.help);
    }
    add_flag("--json", options.json, "Print the summary as one JSON object");
}

Status check_combination(const RunOptions& options, std::vector<FileUse> files) {
    if (const std::string type = cli::extension_of(options.screenshot.value_or("")); !type.empty() && type != ".png")
        return Error{fmt::format("--screenshot writes PNG, so its file cannot end in '{:.20}'", type)};
    if (options.load && options.replay) return Error{"--replay has its own start, so it cannot go with --load"};

    if (cli::extension_of(options.scene) == ".toml") files.insert(files.begin(), {"the scene", options.scene});
    // Two uses of one file would lose one of them. Only a save may replace the one that it came from.
    std::map<std::string, std::string> users;
    for (const auto& [flag, path] : files) {
        const auto [user, is_first] = users.emplace(cli::real_path(path), flag);
        if (is_first || (user->second == "--save" && flag == "--load")) continue;
        return Error{fmt::format("{} and {} both name '{}'", user->second, flag, path)};
    }
    return {};
}

}  // namespace shoal::detail::runner
