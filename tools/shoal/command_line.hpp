#pragma once

#include <shoal/core/result.hpp>
#include <shoal/simd.hpp>

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tool {

/// What `shoal run` was asked to do.
struct RunOptions {
    std::string sample;
    bool headless = false;
    bool json = false;
    bool list_settings = false;
    std::optional<int> ticks;
    int threads = 0;
    std::optional<std::uint64_t> seed;
    shoal::SimdTarget simd;
    /// Names and values, in the order given.
    std::vector<std::pair<std::string, std::string>> settings;
    std::optional<std::string> screenshot;
    std::optional<std::string> dump;
};

/// The answer to --help or --version.
struct Reply {
    std::string text;
};

using Command = std::variant<Reply, RunOptions>;

/// An error is wrong usage.
shoal::Result<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace tool
