#pragma once

#include <shoal/runner/run.hpp>

namespace shoal {
class GameLoop;
}

namespace shoal::cli {

/// The program itself, or one of its subcommands: its flags and its action. Each variable that is given here must last
/// as long as the CommandLine. To add a name twice, or one that is malformed, fails a check.
class Command {
public:
    using Action = std::function<Outcome()>;
    /// Takes the text of an option. An error is wrong usage, and should name the flag.
    using Reader = std::function<Status(const std::string& text)>;

    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    ~Command();

    /// Adds a positional argument, which the user may leave out.
    void add_argument(const std::string& name, std::string& value, const std::string& help);
    /// Adds a flag without a value, such as "--fast".
    void add_flag(const std::string& flag, bool& value, const std::string& help);

    /// Adds a flag with a value, such as "--level" or "-o,--output". `kind` stands for the value in `--help`. `read`
    /// gets the last value that is given, or with `repeats`, each.
    void add_option(const std::string& flag, const std::string& kind, const std::string& help, Reader read,
                    bool repeats = false);
    /// Adds a flag that takes any text.
    void add_text(const std::string& flag, const std::string& kind, std::string& value, const std::string& help);
    /// Adds a flag that takes a number within a range, written as for a setting.
    void add_number(const std::string& flag, int& value, int min, int max, const std::string& help);
    void add_number(const std::string& flag, float& value, float min, float max, const std::string& help);
    /// Adds a flag that names a file. It is wrong usage for two such flags to name the same file.
    void add_file(const std::string& flag, const std::string& kind, std::optional<std::string>& path,
                  const std::string& help);

    /// Replaces what `--help` says of a flag or argument that the command has.
    void set_help(const std::string& name, const std::string& help);
    /// Sets the last lines of `--help`.
    void set_footer(const std::string& text);
    /// Replaces what the command does once its flags are read.
    void set_action(Action action);

    /// Where the standard flags put their values. It fails a check unless the command is one that runs the game.
    RunOptions& run_options();

private:
    friend class CommandLine;
    struct State;

    explicit Command(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// A program's command line before it is parsed: the seam through which games and glue add flags and subcommands.
class CommandLine {
public:
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;
    ~CommandLine() = default;

    /// The program whose runs the commands start. A feature may wrap the parts of its games here.
    Program& program() { return program_; }

    /// The command of the program's name alone.
    Command& root() { return *commands_.front(); }
    /// The command that plays: the root if the program has a main game, and otherwise the subcommand `run`.
    Command& run() { return *run_; }
    /// The subcommand of this name, or null.
    Command* find(std::string_view name);

    /// Adds a subcommand that has no flags yet.
    Command& add_command(const std::string& name, const std::string& description, Command::Action action);
    /// Adds a subcommand with the argument "scene" and the standard flags, but for those that `omitted` names. Its
    /// action starts a Run.
    Command& add_run_command(const std::string& name, const std::string& description,
                             const std::vector<std::string_view>& omitted = {});

    /// Replaces the text of `--version`.
    void set_version(const std::string& text) { version_ = text; }

    /// Makes a T that lasts as long as the command line and its Task, for flags to write to.
    template <class T>
    T& make() {
        const auto made = std::make_shared<T>();
        variables_.push_back(made);
        return *made;
    }

private:
    friend class shoal::GameLoop;

    explicit CommandLine(Program program);

    /// Parses the arguments, and calls the action of the command that they choose.
    Outcome execute(int argc, const char* const* argv);
    void add_run_flags(Command& command, const std::vector<std::string_view>& omitted);
    Status check_placement(const Command& chosen) const;

    Program program_;
    std::string version_;
    std::vector<std::shared_ptr<void>> variables_;
    /// The root, and then the subcommands.
    std::vector<std::unique_ptr<Command>> commands_;
    Command* run_ = nullptr;
};

/// The lines of `--version` that give the compiler, the build's options and this processor's SIMD targets.
std::string describe_build();

/// `text` with '?' for each control character, so that text from a file cannot steer the terminal.
std::string printable(std::string_view text);

}  // namespace shoal::cli
