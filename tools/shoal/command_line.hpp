#pragma once

#include <shoal/assets/model.hpp>

#include <variant>

#include "runner/exit.hpp"
#include "runner/options.hpp"
#include "runner/paths.hpp"

namespace tool {

// The command is the runner, with the samples and the network.
using namespace shoal::detail::runner;

/// What `shoal run`, `shoal serve` or `shoal join` was asked to do.
struct WorldOptions : RunOptions {
    bool is_client = false;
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

/// What `shoal new` was asked to do.
struct NewOptions {
    std::string folder;
};

/// The answer to --help or --version.
struct Reply {
    std::string text;
};

using Command = std::variant<Reply, WorldOptions, InspectOptions, BakeOptions, NewOptions>;

/// An error is wrong usage.
shoal::Result<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace tool
