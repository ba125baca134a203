#include "runner/output/output_checks.hpp"

#include <shoal/core/output_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/program_files.hpp>
#include <shoal/core/read_log.hpp>
#include <shoal/runner/paths.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace shoal::detail::runner {

Status check_not_in_use(const std::string& path, const RunHooks& hooks, const std::optional<std::string>& may_replace) {
    std::error_code ignored;
    // A device or a pipe is written to, and not replaced.
    if (std::filesystem::exists(native_path(path), ignored) &&
        !std::filesystem::is_regular_file(native_path(path), ignored))
        return {};
    const auto is_this_file = [&](const std::string& other) { return cli::is_same_file(path, other); };
    if (std::ranges::any_of(hooks.protected_files(), is_this_file) || is_this_file(program_path()))
        return Error{fmt::format("cannot write '{}': the run holds that file open", path)};
    if (!(may_replace && is_this_file(*may_replace)) && std::ranges::any_of(ReadLog::paths(), is_this_file))
        return Error{fmt::format("cannot write '{}': the run reads that file", path)};
    return {};
}

Status check_outputs(const cli::RunOptions& options, const RunHooks& hooks) {
    for (const std::optional<std::string>* output :
         {&options.screenshot, &options.dump, &options.save, &options.record, &options.trace}) {
        if (!*output) continue;
        const std::string& path = **output;
        if (Status free = check_not_in_use(path, hooks, output == &options.save ? options.load : std::nullopt); !free)
            return free;
        // Opening a pipe twice would hand its reader an empty file.
        if (std::error_code ignored; std::filesystem::is_fifo(native_path(path), ignored)) continue;
        if (const Result<OutputFile> trial = OutputFile::create(path); !trial) return trial.error();
    }
    return {};
}

}  // namespace shoal::detail::runner
