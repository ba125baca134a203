#include "bake.hpp"

#include <shoal/assets.hpp>
#include <shoal/container.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/output_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/read_log.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/runner/paths.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "inspect.hpp"

namespace tool {
namespace {

using namespace shoal;

struct BakeOptions {
    std::string model;
    std::string output;
    float tolerance = ModelOptions().tolerance;
    int max_mib = static_cast<int>(ModelOptions().max_bytes >> 20);
    bool json = false;
};

Status check_bake_usage(const BakeOptions& options) {
    if (options.model.empty()) return Error{"which model? Try: shoal bake fox.glb -o fox.model"};
    if (options.output.empty()) return Error{"bake needs -o and a file to write"};
    if (cli::real_path(options.model) == cli::real_path(options.output))
        return Error{fmt::format("the model and -o both name '{}'", options.model)};
    // A file of these types is most likely part of the model, and would be lost.
    for (const std::string_view extension : {".gltf", ".glb", ".bin", ".png", ".jpg"}) {
        if (cli::extension_of(options.output) == extension)
            return Error{fmt::format("a baked model cannot end in '{}'; try .model", extension)};
    }
    return {};
}

/// Whether a file is in one of Shoal's binary formats. To bake a baked model would only copy it, whatever the
/// tolerance.
bool is_container_file(const std::string& path) {
    bool is_container = false;
    if (std::error_code unknown; !std::filesystem::is_regular_file(native_path(path), unknown)) return false;
    static_cast<void>(read_file(path, UINT32_MAX, [&](std::string_view start) {
        is_container = container::is_shoal_file(start);
        return Status(Error{"that is enough"});
    }));
    return is_container;
}

Status bake(const BakeOptions& options) {
    if (const Result<OutputFile> trial = OutputFile::create(options.output); !trial) return trial.error();
    if (is_container_file(options.model))
        return Error{"'" + options.model + "' is no glTF, but a file that shoal wrote"};
    const Result<Model> model =
        load_model(options.model,
                   {.tolerance = options.tolerance, .max_bytes = static_cast<std::uint64_t>(options.max_mib) << 20});
    if (!model) return model.error();
    const auto is_output = [&](const std::string& read) { return cli::is_same_file(options.output, read); };
    if (std::ranges::any_of(ReadLog::paths(), is_output))
        return Error{"cannot write '" + options.output + "': the model is read from that file"};
    for (const std::string& note : model->notes) warn(options.model + ": " + note);
    return save_model(*model, options.output);
}

}  // namespace

void add_bake_command(cli::CommandLine& line) {
    auto& options = line.make<BakeOptions>();
    cli::Command& command = line.add_command("bake", "Bake the clips of a glTF model", [&] {
        if (const Status valid = check_bake_usage(options); !valid) return cli::Exit::usage(valid.error());
        if (const Status baked = bake(options); !baked) return cli::Exit::failure(baked.error());
        return inspect(line.program(), options.output, options.json);
    });
    command.add_argument("model", options.model, "A .gltf or .glb file");
    command.add_text("-o,--output", "F", options.output, "The baked model to write");
    command.add_number("--tolerance", options.tolerance, 0.0001F, 1,
                       "How far a vertex may be off, as a share of the model's size (default: 0.001)");
    command.add_number("--max-mib", options.max_mib, 1, 4095, "The most memory that the model may take (default: 512)");
    command.add_flag("--json", options.json, "Print one JSON object");
    command.set_footer("Example: shoal bake fox.glb -o fox.model");
}

}  // namespace tool
