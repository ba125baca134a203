#pragma once

#include <shoal/app/settings.hpp>
#include <shoal/assets/model.hpp>
#include <shoal/simd.hpp>

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tool {

/// The three commands that run a world.
enum class Role : std::uint8_t { alone, server, client };

/// What `shoal run`, `shoal serve` or `shoal join` was asked to do.
struct RunOptions {
    Role role = Role::alone;
    /// The name of a sample, or the path of a scene.
    std::string scene;
    bool headless = false;
    bool json = false;
    bool list_settings = false;
    bool print_scene = false;
    bool debugger = false;
    std::optional<int> ticks;
    int threads = 0;
    std::optional<std::uint64_t> seed;
    shoal::SimdTarget simd;
    /// In the order given.
    std::vector<shoal::Assignment> settings;
    std::optional<std::string> screenshot;
    std::optional<std::string> dump;
    std::optional<std::string> save;
    std::optional<std::string> load;
    std::optional<std::string> record;
    std::optional<std::string> replay;
    std::optional<std::string> trace;

    /// Where it listens if it serves or hosts, or whom it joins.
    std::string address = "127.0.0.1:7777";
    std::optional<std::string> secret_file;
    std::string name;
    std::optional<int> bots;
};

/// What `shoal inspect` was asked to do.
struct InspectOptions {
    std::string path;
    bool json = false;
};

/// What `shoal bake` was asked to do.
struct BakeOptions {
    std::string model;
    std::string output;
    float tolerance = shoal::ModelOptions().tolerance;
    int max_mib = static_cast<int>(shoal::ModelOptions().max_bytes >> 20);
    bool json = false;
};

/// The answer to --help or --version.
struct Reply {
    std::string text;
};

using Command = std::variant<Reply, RunOptions, InspectOptions, BakeOptions>;

std::string lower_case(std::string text);

/// In lower case, with its dot.
std::string ending_of(const std::string& path);

/// The same for every name of one file, as far as links allow.
std::string real_path(const std::string& path);

/// An error is wrong usage.
shoal::Result<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace tool
