#include <shoal/runner/game_loop.hpp>

#include <shoal/core/detail/platform.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/read_log.hpp>
#include <shoal/runner/command_line.hpp>

#include <chrono>
#include <cstdio>
#include <exception>
#include <new>
#include <optional>
#include <thread>

#include "runner/process/messages.hpp"
#include "runner/process/signals.hpp"

namespace shoal {
namespace {

/// `run_game` sleeps so that it runs at most 250 frames a second, as `App::run` does.
constexpr std::chrono::milliseconds shortest_frame(4);

}  // namespace

struct GameLoop::State {
    explicit State(const std::string& program) : name(program), prefix(program) {}

    /// Runs one step of the task. An exception is printed, and ends the task with status 1.
    void guard(FunctionRef<void()> step) {
        const DefaultFloatMode float_mode;
        try {
            // The task is destroyed while the stack unwinds, which is how a recording learns that it must be written.
            struct EndTaskOnThrow {
                ~EndTaskOnThrow() {
                    if (task) task->reset();
                }
                std::unique_ptr<cli::Task>* task;
            } on_throw{&task};
            step();
            on_throw.task = nullptr;
        } catch (const std::bad_alloc&) {
            std::fprintf(stderr, "%s: out of memory\n", name.c_str());
            reads.reset();
            status = 1;
        } catch (const std::exception& error) {
            end(cli::Exit::failure({error.what()}));
        }
    }

    /// Prints the exit's message, destroys the task and keeps the status.
    void end(const cli::Exit& exit) {
        if (!exit.message.empty()) detail::runner::print_message(exit.message);
        task.reset();
        reads.reset();
        status = exit.status;
        if (std::fflush(stdout) == 0) return;
        detail::runner::print_message("cannot write to standard output");
        status = 1;
    }

    std::string name;
    detail::runner::MessagePrefix prefix;
    /// Lists the files that the run reads, so that no output replaces one. It ends with the run, since the
    /// list is the whole process's and would otherwise bind the next run too.
    std::optional<ReadLog> reads{std::in_place};
    /// It holds the variables of the flags, so it outlives the task.
    std::unique_ptr<cli::CommandLine> command_line;
    /// Null once the program has ended.
    std::unique_ptr<cli::Task> task;
    bool wants_frames = true;
    int status = 0;
};

GameLoop::GameLoop(int argc, const char* const* argv, const Game& game)
    : GameLoop(of_program(argc, argv, cli::program_of(game))) {}

GameLoop GameLoop::of_program(int argc, const char* const* argv, const cli::Program& program) {
    GameLoop loop;
    loop.state_ = std::make_unique<State>(program.name);
    State& state = *loop.state_;
    state.guard([&] {
        // NOLINTNEXTLINE(modernize-make-unique): the constructor is private.
        state.command_line.reset(new cli::CommandLine(program));
        cli::Outcome outcome = state.command_line->execute(argc, argv);
        if (const auto* const exit = std::get_if<cli::Exit>(&outcome)) return state.end(*exit);
        state.task = std::get<std::unique_ptr<cli::Task>>(std::move(outcome));
        SHOAL_REQUIRE(state.task, "a command's action must return an Exit or a Task, and not null");
        if (const std::optional<cli::Exit> exit = state.task->start()) state.end(*exit);
    });
    return loop;
}

GameLoop::GameLoop(GameLoop&& other) noexcept = default;
GameLoop& GameLoop::operator=(GameLoop&& other) noexcept = default;
GameLoop::~GameLoop() = default;

bool GameLoop::frame() {
    State& state = *state_;
    if (state.task && state.wants_frames) state.guard([&] { state.wants_frames = state.task->frame(); });
    return state.task && state.wants_frames;
}

bool GameLoop::is_real_time() const { return state_->task && state_->task->is_real_time(); }

App* GameLoop::app() { return state_->task ? &state_->task->app() : nullptr; }

int GameLoop::finish() {
    State& state = *state_;
    if (state.task) state.guard([&] { state.end(state.task->finish()); });
    return state.status;
}

int cli::run_program(int argc, const char* const* argv, const Program& program) {
    using Clock = std::chrono::steady_clock;
    const detail::runner::SignalOwnership signals;
    GameLoop loop = GameLoop::of_program(argc, argv, program);
    // A Run has done this before it built its world, but a game's own kind of Task has not.
    if (loop.app()) detail::runner::catch_interrupts();
    if (loop.is_real_time())
        detail::platform::lend_loop_to_browser([&] { return loop.frame(); }, [&] { return loop.finish(); });
    for (bool goes_on = true; goes_on && !detail::runner::was_interrupted();) {
        const Clock::time_point start = loop.is_real_time() ? Clock::now() : Clock::time_point();
        goes_on = loop.frame();
        if (goes_on && loop.is_real_time()) std::this_thread::sleep_until(start + shortest_frame);
    }
    return loop.finish();
}

int run_game(int argc, const char* const* argv, const Game& game) {
    return cli::run_program(argc, argv, cli::program_of(game));
}

}  // namespace shoal
