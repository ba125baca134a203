#include "command_line.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/jobs/job_system.hpp>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <cctype>
#include <charconv>
#include <filesystem>
#include <map>

namespace tool {
namespace {

using shoal::Error;
using shoal::Result;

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

std::string real_path(const std::string& path) {
    std::error_code unknown;
    const std::filesystem::path found =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
    return unknown ? path : found.string();
}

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

/// CLI11 splits the words. Values stay text until here, so that every refusal can state the range.
class RunParser {
public:
    explicit RunParser(CLI::App& parent) : run_(*parent.add_subcommand("run", "Run a sample or a scene")) {
        run_.add_option("scene", options_.scene, "A sample (whales, boids, crowd, danmaku), or a scene file (.toml)")
            ->type_name("");
        run_.add_flag("--headless", options_.headless, "Open no window, and tick as fast as possible");
        add_value("--ticks", "N", "Stop after N ticks (default: 600 if headless, otherwise when the window closes)");
        add_value("--threads", "N", "Threads to use (default: one for each core)");
        add_value("--seed", "N", "Seed of the random numbers (default: the scene's own)");
        add_value("--simd", "TARGET", "best (default), scalar, or an instruction set such as avx2");
        run_.add_option("--set", assignments_, "Change a setting; repeat for several")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
        run_.add_flag("--list-settings", options_.list_settings, "Print the sample's settings and their ranges");
        run_.add_flag("--print-scene", options_.print_scene, "Print the sample's scene file, to start your own from");
        run_.add_flag("--debugger", options_.debugger, "Start with the debugger open; F1 opens it at any time");
        for (const FileFlag& file : file_flags) add_value(file.flag, file.kind, file.help);
        run_.add_flag("--json", options_.json, "Print the summary as one JSON object");
        run_.footer("Example: shoal run boids --set boids.count=100000 --set boids.wall_scale=50");
    }

    const CLI::App& command() const { return run_; }

    Result<Command> finish() {
        if (options_.scene.empty()) return Error{"which sample? Try: shoal run boids"};
        for (const auto& [flag, text] : values_) {
            if (run_.count(flag) == 0) continue;
            if (const shoal::Status read = read_value(flag, text); !read) return read.error();
        }
        for (const std::string& assignment : assignments_) {
            const std::size_t equals = assignment.find('=');
            if (equals == std::string::npos)
                return Error{fmt::format("--set takes KEY=VALUE, not '{:.100}'", assignment)};
            options_.settings.push_back({assignment.substr(0, equals), assignment.substr(equals + 1)});
        }
        if (options_.load && options_.replay) return Error{"--replay has its own start, so it cannot go with --load"};
        if (const shoal::Status apart = check_files_differ(options_); !apart) return apart.error();
        return Command(options_);
    }

private:
    void add_value(const std::string& flag, const std::string& kind, const std::string& help) {
        run_.add_option(flag, values_[flag], help)->type_name(kind)->take_last();
    }

    static shoal::Status read_whole(const std::string& flag, const std::string& text, int& value, int min, int max) {
        shoal::Settings settings;
        settings.add(flag, value, min, max, "");
        return settings.set(flag, text);
    }

    shoal::Status read_value(const std::string& flag, const std::string& text) {
        if (text.starts_with("--")) return Error{fmt::format("{} needs a value before {:.100}", flag, text)};
        if (flag == "--ticks") return read_whole(flag, text, options_.ticks.emplace(), 0, 1'000'000'000);
        if (flag == "--threads") return read_whole(flag, text, options_.threads, 1, shoal::JobSystem::max_threads);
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

    CLI::App& run_;
    RunOptions options_;
    std::map<std::string, std::string> values_;
    std::vector<std::string> assignments_;
};

class BakeParser {
public:
    explicit BakeParser(CLI::App& parent) : bake_(*parent.add_subcommand("bake", "Bake the clips of a glTF model")) {
        bake_.add_option("model", options_.model, "A .gltf or .glb file")->type_name("");
        bake_.add_option("-o,--output", options_.output, "The baked model to write")->type_name("F");
        bake_
            .add_option("--tolerance", tolerance_,
                        "How far a vertex may be off, as a share of the model's size (default: 0.001)")
            ->type_name("X");
        bake_.add_option("--max-mib", max_mib_, "The most memory that the model may take (default: 512)")
            ->type_name("N");
        bake_.add_flag("--json", options_.json, "Print one JSON object");
    }

    const CLI::App& command() const { return bake_; }

    Result<Command> finish() {
        if (options_.model.empty()) return Error{"which model? Try: shoal bake fox.glb -o fox.model"};
        if (options_.output.empty()) return Error{"bake needs -o and a file to write"};
        if (real_path(options_.model) == real_path(options_.output))
            return Error{fmt::format("the model and -o both name '{}'", options_.model)};
        // Most likely the model's own, which would be lost.
        for (const std::string_view ending : {".gltf", ".glb", ".bin", ".png", ".jpg"}) {
            if (ending_of(options_.output) == ending)
                return Error{fmt::format("a baked model cannot end in '{}'; try .model", ending)};
        }
        shoal::Settings settings;
        settings.add("--tolerance", options_.tolerance, 0.0001F, 1, "");
        settings.add("--max-mib", options_.max_mib, 1, 4095, "");
        std::vector<shoal::Assignment> given{{"--tolerance", tolerance_}, {"--max-mib", max_mib_}};
        std::erase_if(given, [&](const shoal::Assignment& each) { return bake_.count(each.name) == 0; });
        const shoal::Status read = settings.set(given);
        return read ? Result<Command>(options_) : read.error();
    }

private:
    CLI::App& bake_;
    BakeOptions options_;
    std::string tolerance_;
    std::string max_mib_;
};

/// The error for a word that `command` could not place.
Error leftover(const CLI::App& command, const std::string& word) {
    std::vector<std::string> names;
    if (word.starts_with('-')) {
        for (const CLI::Option* option : command.get_options()) {
            for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
        }
    } else {
        for (const CLI::App* each : command.get_subcommands(nullptr)) names.push_back(each->get_name());
    }
    if (names.empty()) {
        const bool is_assignment = word.find('=') != std::string::npos;
        return {fmt::format("unexpected '{:.100}'{}", word, is_assignment ? "; each setting needs its own --set" : "")};
    }
    const std::vector<std::string_view> known(names.begin(), names.end());
    return shoal::unknown_name(word.starts_with('-') ? "flag" : "command", word.substr(0, word.find('=')), known);
}

}  // namespace

std::string ending_of(const std::string& path) {
    std::string ending = std::filesystem::path(path).extension().string();
    for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return ending;
}

Result<Command> parse_command_line(int argc, const char* const* argv) {
    CLI::App root("Shoal: an engine for games and simulations with very many moving things", "shoal");
    root.allow_extras();
    root.set_version_flag("--version", "shoal " SHOAL_VERSION);
    root.require_subcommand(0, 1);
    RunParser run(root);
    BakeParser bake(root);
    InspectOptions inspection;
    CLI::App& inspect =
        *root.add_subcommand("inspect", "Describe a save, a replay, or any other file that shoal writes");
    inspect.add_option("file", inspection.path, "The file")->type_name("");
    inspect.add_flag("--json", inspection.json, "Print one JSON object");

    try {
        root.parse(argc, argv);
    } catch (const CLI::CallForVersion& version) {
        return Command(Reply{std::string(version.what()) + "\n"});
    } catch (const CLI::CallForHelp&) {
        return Command(Reply{root.help()});
    } catch (const CLI::ParseError& error) {
        return Error{error.what()};
    }

    for (const CLI::App* command :
         {static_cast<const CLI::App*>(&root), &run.command(), &bake.command(), &std::as_const(inspect)}) {
        const std::vector<std::string> words = command->remaining();
        if (words.empty()) continue;
        if (command == &root && words.front() == "boids") return Error{"to run a sample, write: shoal run boids"};
        if (command == &root && run.command().get_option_no_throw(words.front()) && words.front().starts_with("--")) {
            return Error{fmt::format("{0} goes after the sample: shoal run boids {0}", words.front())};
        }
        return leftover(*command, words.front());
    }
    if (inspect.parsed() && inspection.path.empty()) return Error{"which file? Try: shoal inspect game.save"};
    if (inspect.parsed()) return Command(inspection);
    if (bake.command().parsed()) return bake.finish();
    if (!run.command().parsed()) return Error{"no command. Try: shoal run boids"};
    return run.finish();
}

}  // namespace tool
