#pragma once

#include <CLI/CLI.hpp>

#include <map>

#include "command_line.hpp"

namespace tool {

/// The words of `shoal run`, `serve` or `join`. CLI11 splits them. Values stay text until here, so that every refusal
/// can state the range.
class RunParser {
public:
    RunParser(CLI::App& parent, Role role);
    RunParser(const RunParser&) = delete;
    RunParser& operator=(const RunParser&) = delete;

    const CLI::App& command() const { return run_; }

    /// After the parent has parsed.
    shoal::Result<Command> finish();

private:
    shoal::Status read_value(const std::string& flag, const std::string& text);

    CLI::App& run_;
    RunOptions options_;
    std::map<std::string, std::string> values_;
    std::vector<std::string> assignments_;
};

}  // namespace tool
