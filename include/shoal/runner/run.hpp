#pragma once

#include <shoal/runner/program.hpp>
#include <shoal/runner/task.hpp>
#include <shoal/simd.hpp>

namespace shoal::cli {

/// What a Run is asked to do. A member without a comment holds the standard flag of the same name.
struct RunOptions {
    /// The path of a scene file, or the name of a sample. Empty means the main game's own scene.
    std::string scene = {};
    /// If set, the scene to use in place of reading `scene` again, which a pipe would not allow.
    std::optional<Scene> parsed_scene = {};
    bool headless = false;
    /// Follow the real clock even with no window, and have no default for `ticks`, as a server does.
    bool real_time = false;
    bool json = false;
    bool list_settings = false;
    bool print_scene = false;
    bool debugger = false;
    std::optional<int> ticks = {};
    int threads = 0;
    std::optional<std::uint64_t> seed = {};
    SimdTarget simd = {};
    /// Each `--set`, in the order given.
    std::vector<Assignment> settings = {};
    std::optional<std::string> screenshot = {};
    std::optional<std::string> dump = {};
    std::optional<std::string> save = {};
    std::optional<std::string> load = {};
    std::optional<std::string> record = {};
    std::optional<std::string> replay = {};
    std::optional<std::string> trace = {};
    /// The N of `--sync-test`, or 0 for none.
    int sync_test = 0;
};

/// One run of a game, from its scene to its outputs and summary. Derive from it to add steps.
class Run : public Task {
public:
    Run(Program program, RunOptions options);
    /// If `start` has not succeeded, the plugins remove the files that they have made.
    ~Run() override;

    std::optional<Exit> start() override;
    bool frame() override;
    /// Reports any Ctrl-C, and then calls `write_outputs` and `print_summary`.
    Exit finish() override;
    bool is_real_time() const override;

    /// The app and the scene exist from `check_usage` on.
    App& app() override;
    const Scene& scene() const;
    /// The main game and the plugins that the scene lists.
    std::span<const Game* const> games() const;
    /// Whether the run has a window that the user can see.
    bool is_on_screen() const;
    /// The ticks of this run so far.
    std::uint64_t tick_count() const;

    /// Closes the plugins and writes the files that the options name. Each error is printed and gives status 1, and
    /// the other files are still written.
    Exit write_outputs();
    /// Writes what `--record` has recorded so far to another file, and lets the run go on.
    Status write_recording(const std::string& path);
    /// Prints the summary on standard output, with `extra` after the games' own stats.
    void print_summary(std::span<const Stat> extra = {});

protected:
    /// Has a window print what `text` returns in each frame, unless that is empty. Call it from `before_first_tick`.
    void add_status_line(std::string (*text)(const World& world));

    /// Called once the games are built, before the settings are applied. An error is wrong usage.
    virtual Status check_usage() { return {}; }
    /// Called once the world is ready, before any recording starts. An error refuses the run.
    virtual Status before_first_tick() { return {}; }
    /// The real seconds so far that were spent between ticks and should count in their times, such as networking.
    virtual double seconds_between_ticks() { return 0; }

private:
    class State;

    std::unique_ptr<State> state_;
};

}  // namespace shoal::cli
