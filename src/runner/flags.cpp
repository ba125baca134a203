#include "runner/flags.hpp"

#include <shoal/jobs/job_system.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "runner/paths.hpp"

namespace shoal::detail::runner {
namespace {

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

void add_run_flags(Words& words, RunOptions& options, const FlagWording& wording) {
    const auto add_flag = [&](const char* flag, bool& value, const char* help) {
        if (std::ranges::count(wording.omitted, flag) == 0) words.add_flag(flag, value, help);
    };
    add_flag("--headless", options.headless, wording.headless);
    words.add_value("--ticks", "N", wording.ticks, [&](const std::string& text) {
        return read_number("--ticks", text, options.ticks.emplace(), 0, 1'000'000'000);
    });
    words.add_value("--threads", "N", "Threads to use (default: one for each core)", [&](const std::string& text) {
        return read_number("--threads", text, options.threads, 1, JobSystem::max_threads);
    });
    words.add_value("--seed", "N", wording.seed, [&](const std::string& text) { return read_seed(text, options); });
    words.add_value("--simd", "TARGET", "best (default), scalar, or an instruction set such as avx2",
                    [&](const std::string& text) { return read_simd(text, options); });
    words.add_value(
        "--set", "KEY=VALUE", "Change a setting; repeat for several",
        [&](const std::string& text) { return read_assignment(text, options); }, true);
    add_flag("--list-settings", options.list_settings, "Print the settings and their ranges");
    add_flag("--print-scene", options.print_scene, "Print the built-in scene, to start your own from");
    add_flag("--debugger", options.debugger, "Start with the debugger open; F1 opens it at any time");
    for (const FileFlag& file : file_flags) {
        if (std::ranges::count(wording.omitted, file.flag) == 0)
            words.add_value(file.flag, file.kind, file.help, keep_in(options.*file.path));
    }
    add_flag("--json", options.json, "Print the summary as one JSON object");
}

Status check_run_flags(const RunOptions& options, std::vector<Assignment> other_files) {
    if (const std::string ending = ending_of(options.screenshot.value_or("")); !ending.empty() && ending != ".png")
        return Error{fmt::format("--screenshot writes PNG, so its file cannot end in '{:.20}'", ending)};
    if (options.load && options.replay) return Error{"--replay has its own start, so it cannot go with --load"};

    std::vector<Assignment> files;
    if (ending_of(options.scene) == ".toml") files.push_back({"the scene", options.scene});
    for (const FileFlag& file : file_flags) {
        if (const std::optional<std::string>& path = options.*file.path) files.push_back({file.flag, *path});
    }
    std::ranges::move(other_files, std::back_inserter(files));
    // Two uses of one file would lose one of them. Only a save may replace the one that it came from.
    std::map<std::string, std::string> users;
    for (const auto& [flag, path] : files) {
        const auto [user, is_first] = users.emplace(real_path(path), flag);
        if (is_first || (user->second == "--save" && flag == "--load")) continue;
        return Error{fmt::format("{} and {} both name '{}'", user->second, flag, path)};
    }
    return {};
}

std::string describe_build() {
#ifdef __clang__
    const std::string compiler = fmt::format("clang {}.{}", __clang_major__, __clang_minor__);
#else
    const std::string compiler = fmt::format("g++ {}.{}", __GNUC__, __GNUC_MINOR__);
#endif
    std::string text = fmt::format("built by {}, {} graphics, checks {}\nSIMD here:", compiler,
                                   SHOAL_GRAPHICS ? "with" : "without", checks_enabled ? "on" : "off");
    for (const SimdTarget target : SimdTarget::available()) text.append(" ").append(target.name());
    return text;
}

}  // namespace shoal::detail::runner
