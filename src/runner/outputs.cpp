#include "runner/outputs.hpp"

#include <shoal/core/output_file.hpp>
#include <shoal/core/read_log.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <filesystem>

#include "runner/dump.hpp"
#include "runner/paths.hpp"

namespace shoal::detail::runner {

namespace {

void list(const Settings& settings) {
    for (const Settings::Entry& entry : settings.entries()) {
        fmt::print("{:<25} {:>6}   {} ({})\n", entry.name, entry.value(), entry.help, entry.range());
    }
}

/// The keys that say what it is, and what it may be.
std::string value_as_json(const Settings::Entry& entry) {
    if (std::holds_alternative<std::string*>(entry.variable)) return R"("value":)" + json_string(entry.value());
    if (std::holds_alternative<bool*>(entry.variable)) return R"("value":)" + entry.value();
    const auto with_range = [&]<class T>(T min, T max) {
        return fmt::format(R"("value":{},"min":{},"max":{})", entry.value(), min, max);
    };
    if (std::holds_alternative<int*>(entry.variable)) return with_range(entry.min, entry.max);
    // JSON has no infinity.
    const auto finite = [](double end) { return std::clamp(static_cast<float>(end), -FLT_MAX, FLT_MAX); };
    return with_range(finite(entry.min), finite(entry.max));
}

void list_as_json(const Settings& settings) {
    const char* separator = "{";
    for (const Settings::Entry& entry : settings.entries()) {
        fmt::print(R"({}{}:{{{},"at_start_only":{},"help":{}}})", std::exchange(separator, ",\n"),
                   json_string(entry.name), value_as_json(entry), entry.at_start_only, json_string(entry.help));
    }
    fmt::print("}}\n");
}

}  // namespace

void print_settings(const Settings& settings, bool json) { json ? list_as_json(settings) : list(settings); }

Status check_not_in_use(const std::string& path, const RunHooks& hooks, const std::optional<std::string>& may_replace) {
    std::error_code ignored;
    // A device or a pipe is written to, and not replaced.
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) return {};
    const auto is_it = [&](const std::string& other) { return is_same_file(path, other); };
    if (std::ranges::any_of(hooks.protected_files(), is_it) || is_it("/proc/self/exe"))
        return Error{fmt::format("cannot write '{}': the run holds that file open", path)};
    if (!(may_replace && is_it(*may_replace)) && std::ranges::any_of(ReadLog::paths(), is_it))
        return Error{fmt::format("cannot write '{}': the run reads that file", path)};
    return {};
}

Status check_outputs(const RunOptions& options, const RunHooks& hooks) {
    for (const std::optional<std::string>* output :
         {&options.screenshot, &options.dump, &options.save, &options.record, &options.trace}) {
        if (!*output) continue;
        const std::string& path = **output;
        if (Status free = check_not_in_use(path, hooks, output == &options.save ? options.load : std::nullopt); !free)
            return free;
        // Opening a pipe twice would hand its reader an empty file.
        if (std::error_code ignored; std::filesystem::is_fifo(path, ignored)) continue;
        if (const Result<OutputFile> trial = OutputFile::create(path); !trial) return trial.error();
    }
    return {};
}

void write_results(Stage& stage, const RunOptions& options, std::optional<Trace>& trace,
                   FunctionRef<void(const Status&)> note) {
    const auto is_free = [&](const std::string& path) {
        const Status free = check_not_in_use(path, stage.app.run_hooks());
        note(free);
        return static_cast<bool>(free);
    };
    if (trace && options.trace && is_free(*options.trace)) note(trace->write(*options.trace));
    if (options.dump && is_free(*options.dump)) note(write_dump(stage.app.world(), *options.dump));
    if (!options.screenshot) return;
    draw_screenshot(stage.app);  // A view may read files as it draws.
    if (is_free(*options.screenshot)) note(save_screenshot(stage.app, *options.screenshot));
}

}  // namespace shoal::detail::runner
