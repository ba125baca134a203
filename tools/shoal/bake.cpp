#include "bake.hpp"

#include <shoal/assets.hpp>
#include <shoal/container.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/output_file.hpp>
#include <shoal/core/read_log.hpp>

#include <algorithm>
#include <filesystem>

#include "inspect.hpp"

namespace tool {
namespace {

/// A baked model would come out as it went in, whatever the tolerance.
bool is_shoals_own(const std::string& path) {
    bool is_own = false;
    if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) return false;
    static_cast<void>(shoal::read_file(path, UINT32_MAX, [&](std::string_view start) {
        is_own = shoal::container::is_shoal_file(start);
        return shoal::Status(shoal::Error{"that is enough"});
    }));
    return is_own;
}

}  // namespace

Exit bake(const BakeOptions& options) {
    if (const shoal::Result<shoal::OutputFile> trial = shoal::OutputFile::create(options.output); !trial)
        return complain(Exit::failure, trial.error());
    if (is_shoals_own(options.model))
        return complain(Exit::failure, {"'" + options.model + "' is no glTF, but a file that shoal wrote"});
    const shoal::Result<shoal::Model> model = shoal::load_model(
        options.model,
        {.tolerance = options.tolerance, .max_bytes = static_cast<std::uint64_t>(options.max_mib) << 20});
    if (!model) return complain(Exit::failure, model.error());
    if (std::ranges::any_of(shoal::ReadLog::paths(),
                            [&](const std::string& read) { return is_same_file(options.output, read); }))
        return complain(Exit::failure, {"cannot write '" + options.output + "': the model is read from that file"});
    for (const std::string& note : model->notes) remark(options.model + ": " + note);
    if (const shoal::Status saved = shoal::save_model(*model, options.output); !saved)
        return complain(Exit::failure, saved.error());
    return inspect({options.output, options.json});
}

}  // namespace tool
