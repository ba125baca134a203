#include "command_line.hpp"

#include <shoal/container/file.hpp>
#include <shoal/core/version.hpp>
#include <shoal/scene/scene.hpp>

#include <fmt/core.h>

#include "hexworld/world_file.hpp"
#include "runner/flags.hpp"
#include "world_command.hpp"

namespace tool {
namespace {

using shoal::Error;
using shoal::Result;

std::string version_text() {
    using namespace shoal;
    using namespace shoal::detail;
    return fmt::format("shoal {}\n{}\nformats: scene {}, save {}, replay {}, baked model {}, block world {}",
                       shoal::engine_version, describe_build(), scene_version, container::save_format.version,
                       container::replay_format.version, container::model_format.version,
                       hex::WorldFile::format_version);
}

Words& add_bake(Words& root, BakeOptions& options) {
    Words& bake = root.add_command("bake", "Bake the clips of a glTF model");
    bake.add_subject("model", options.model, "A .gltf or .glb file");
    bake.add_value("-o,--output", "F", "The baked model to write", keep_in(options.output));
    bake.add_value(
        "--tolerance", "X", "How far a vertex may be off, as a share of the model's size (default: 0.001)",
        [&](const std::string& text) { return read_number("--tolerance", text, options.tolerance, 0.0001F, 1); });
    bake.add_value("--max-mib", "N", "The most memory that the model may take (default: 512)",
                   [&](const std::string& text) { return read_number("--max-mib", text, options.max_mib, 1, 4095); });
    bake.add_flag("--json", options.json, "Print one JSON object");
    bake.set_footer("Example: shoal bake fox.glb -o fox.model");
    return bake;
}

Result<Command> finish_bake(const BakeOptions& options) {
    if (options.model.empty()) return Error{"which model? Try: shoal bake fox.glb -o fox.model"};
    if (options.output.empty()) return Error{"bake needs -o and a file to write"};
    if (real_path(options.model) == real_path(options.output))
        return Error{fmt::format("the model and -o both name '{}'", options.model)};
    // Most likely the model's own, which would be lost.
    for (const std::string_view ending : {".gltf", ".glb", ".bin", ".png", ".jpg"}) {
        if (ending_of(options.output) == ending)
            return Error{fmt::format("a baked model cannot end in '{}'; try .model", ending)};
    }
    return Command(options);
}

}  // namespace

Result<Command> parse_command_line(int argc, const char* const* argv) {
    Words root("shoal", "Shoal: an engine for games and simulations with very many moving things", version_text());
    root.set_footer(
        "Each command has its own --help. To begin, try: shoal run whales\n"
        "The exit status is 0 for success, 1 for a failure or a bad file, and 2 for wrong usage.");
    WorldCommand run(root, WorldCommand::Role::alone);
    WorldCommand serve(root, WorldCommand::Role::server);
    WorldCommand join(root, WorldCommand::Role::client);

    NewOptions project;
    Words& make = root.add_command("new", "Write a small game project, to make your own");
    make.add_subject("name", project.folder, "Its folder, which must be new or empty");
    make.set_footer("Example: shoal new comets");

    BakeOptions baking;
    const Words& bake = add_bake(root, baking);

    InspectOptions inspection;
    Words& inspect = root.add_command("inspect", "Describe a save, a replay, or any other file that shoal writes");
    inspect.add_subject("file", inspection.path, "The file");
    inspect.add_flag("--json", inspection.json, "Print one JSON object");
    inspect.set_footer("Example: shoal inspect game.save");

    const Result<std::string> answer = root.split(argc, argv);
    if (!answer) return answer.error();
    if (!answer->empty()) return Command(Reply{*answer});

    const std::string stray = root.leftover().value_or("");
    if (stray == "boids") return Error{"to run a sample, write: shoal run boids"};
    if (run.words().has_flag(stray)) return Error{fmt::format("{0} goes after the sample: shoal run boids {0}", stray)};
    for (const Words* words : std::initializer_list<const Words*>{&root, &make, &bake, &inspect}) {
        if (const shoal::Status read = words->read(); !read) return read.error();
    }
    for (WorldCommand* command : {&run, &serve, &join}) {
        if (const std::string word = command->words().leftover().value_or(""); run.words().has_flag(word))
            return Error{fmt::format("shoal {} does not take {}", command->words().name(), word)};
        if (command->words().was_given()) return command->finish();
    }
    if (bake.was_given()) return finish_bake(baking);
    if (make.was_given() && project.folder.empty()) return Error{"what is it called? Try: shoal new comets"};
    if (make.was_given()) return Command(project);
    if (!inspect.was_given()) return Error{"no command. Try: shoal run boids"};
    if (inspection.path.empty()) return Error{"which file? Try: shoal inspect game.save"};
    return Command(inspection);
}

}  // namespace tool
