#pragma once

#include <shoal/app/app.hpp>

#include <memory>
#include <optional>
#include <variant>

/// The runner's command-line interface: flags, subcommands, and the runs that they start.
namespace shoal::cli {

/// How a program ends. The default is success.
struct Exit {
    /// Status 1: a failure at run time, or a bad file.
    static Exit failure(const Error& error) { return {1, error.message}; }
    /// Status 2: wrong usage.
    static Exit usage(const Error& error) { return {2, error.message}; }

    int status = 0;
    /// Printed on standard error after the program's name, unless it is empty.
    std::string message = {};
};

/// Work that a command does frame by frame, so that the host can own the loop. `Run` is the usual Task.
class Task {
public:
    Task() = default;
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    virtual ~Task() = default;

    /// Gets ready for the first frame. Returns an Exit if there will be none, and no other member is then called.
    virtual std::optional<Exit> start() = 0;
    /// Runs one frame or tick without sleeping, and returns whether to go on.
    virtual bool frame() = 0;
    /// Writes the outputs. It is called once, and may come before `frame` has returned false.
    virtual Exit finish() = 0;

    /// Whether frames follow the real clock, so that the loop should wait between them.
    virtual bool is_real_time() const = 0;
    /// The app that the user sees, or whose summary is printed.
    virtual App& app() = 0;
};

/// What a command's action returns: the end of the program, or a Task for the runner to start.
using Outcome = std::variant<Exit, std::unique_ptr<Task>>;

}  // namespace shoal::cli
