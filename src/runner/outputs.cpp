#include "runner/outputs.hpp"

#include <shoal/core/output_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <filesystem>

#include "runner/dump.hpp"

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

std::vector<std::string> output_paths(const RunOptions& options) {
    std::vector<std::string> paths;
    for (const std::optional<std::string>& path :
         {options.screenshot, options.dump, options.save, options.record, options.trace}) {
        if (path) paths.push_back(*path);
    }
    return paths;
}

Status check_outputs(const RunOptions& options) {
    for (const std::string& path : output_paths(options)) {
        std::error_code ignored;
        // Opening a pipe twice would hand its reader an empty file.
        if (std::filesystem::is_fifo(path, ignored)) continue;
        if (const Result<OutputFile> trial = OutputFile::create(path); !trial) return trial.error();
    }
    return {};
}

void write_results(Stage& stage, const RunOptions& options, std::optional<Trace>& trace,
                   FunctionRef<void(const Status&)> note) {
    if (trace && options.trace) note(trace->write(*options.trace));
    if (options.dump) note(write_dump(stage.app.world(), *options.dump));
    if (options.screenshot) note(save_screenshot(stage.app, *options.screenshot));
}

}  // namespace shoal::detail::runner
