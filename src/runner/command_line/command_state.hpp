#pragma once

#include <shoal/runner/command_line.hpp>

#include <deque>

namespace CLI {
class App;
}

namespace shoal::cli {

/// The argument parser of one command. CLI11 splits the arguments, and only command.cpp includes it, since it is slow
/// to compile. Values stay text until their option's Reader parses them, so that every error can state the valid range.
struct Command::State {
    /// A flag with a value, and each text that the user gave for it.
    struct Option {
        std::string flag;
        Reader read;
        bool repeats;
        std::vector<std::string> texts = {};
    };

    /// A flag that names a file.
    struct FileOption {
        std::string flag;
        const std::optional<std::string>* path;
    };

    /// Makes the root command, whose `--version` prints what `version` holds by then.
    State(const std::string& program, const std::string& description, const std::string& version);
    /// Makes a subcommand.
    State(State& root, const std::string& name, const std::string& description);

    /// Splits the arguments among the root, which this must be, and its subcommands. Returns the answer to `--help` or
    /// `--version`, or an empty text.
    Result<std::string> split(int argc, const char* const* argv) const;

    std::string name() const;
    bool has_flag(const std::string& word) const;
    /// Whether the arguments named this subcommand.
    bool was_chosen() const;
    /// The first flag or positional argument that this command took.
    std::optional<std::string> first_given() const;
    /// The first argument that this command could not place.
    std::optional<std::string> leftover() const;
    /// Calls the readers of the options that were given. A leftover is an error, which suggests the nearest flag.
    Status read_options() const;

    /// A subcommand's parser belongs to the root's, which this pointer keeps alive.
    std::shared_ptr<CLI::App> parser;
    std::deque<Option> options;
    std::vector<FileOption> files;
    /// Set for a command that runs the game.
    std::optional<RunOptions> run_options;
    Action action;
};

}  // namespace shoal::cli
