#include "command_line.hpp"

#include <shoal/core/suggest.hpp>

#include <fmt/core.h>

#include <cctype>
#include <filesystem>

#include "run_parser.hpp"

namespace tool {
namespace {

using shoal::Error;
using shoal::Result;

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

std::string real_path(const std::string& path) {
    std::error_code unknown;
    const std::filesystem::path found =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
    return unknown ? path : found.string();
}

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

std::string ending_of(const std::string& path) { return lower_case(std::filesystem::path(path).extension().string()); }

Result<Command> parse_command_line(int argc, const char* const* argv) {
    CLI::App root("Shoal: an engine for games and simulations with very many moving things", "shoal");
    root.allow_extras();
    root.set_version_flag("--version", "shoal " SHOAL_VERSION);
    root.require_subcommand(0, 1);
    RunParser run(root, Role::alone);
    RunParser serve(root, Role::server);
    RunParser join(root, Role::client);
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

    for (const CLI::App* command : {static_cast<const CLI::App*>(&root), &run.command(), &serve.command(),
                                    &join.command(), &bake.command(), &std::as_const(inspect)}) {
        const std::vector<std::string> words = command->remaining();
        if (words.empty()) continue;
        if (command == &root && words.front() == "boids") return Error{"to run a sample, write: shoal run boids"};
        if (command == &root && run.command().get_option_no_throw(words.front()) && words.front().starts_with("--")) {
            return Error{fmt::format("{0} goes after the sample: shoal run boids {0}", words.front())};
        }
        const bool is_online = command == &serve.command() || command == &join.command();
        if (is_online && words.front().starts_with("--") && run.command().get_option_no_throw(words.front()))
            return Error{fmt::format("shoal {} does not take {}", command->get_name(), words.front())};
        return leftover(*command, words.front());
    }
    if (inspect.parsed() && inspection.path.empty()) return Error{"which file? Try: shoal inspect game.save"};
    if (inspect.parsed()) return Command(inspection);
    if (bake.command().parsed()) return bake.finish();
    if (serve.command().parsed()) return serve.finish();
    if (join.command().parsed()) return join.finish();
    if (!run.command().parsed()) return Error{"no command. Try: shoal run boids"};
    return run.finish();
}

}  // namespace tool
