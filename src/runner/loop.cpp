#include "runner/loop.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

namespace shoal::detail::runner {
namespace {

constinit std::atomic<bool> interrupted{false};

/// Shows on a terminal how far a long run has got.
class Progress {
public:
    explicit Progress(std::uint64_t ticks) : ticks_(ticks) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (shown_) fmt::print(stderr, "\r\033[K");
    }

    void update(std::uint64_t done) {
        if (!on_terminal_ || Clock::now() < next_) return;
        next_ = Clock::now() + std::chrono::milliseconds(200);
        shown_ = true;
        fmt::print(stderr, "\rtick {} of {}", done, ticks_);
    }

private:
    using Clock = std::chrono::steady_clock;

    std::uint64_t ticks_;
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
    Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(500);
};

/// It asks after each tick, so that a frame runs none too many, and in each frame, so that a paused run can end.
class Stopper final : public AppObserver {
public:
    Stopper(App& app, FunctionRef<bool()> is_done) : quit_(app.world().singleton<Quit>()), is_done_(is_done) { ask(); }

    void finish() { finished_ = true; }

private:
    void between_ticks() override { ask(); }
    void before_presentation() override { ask(); }
    void ask() { quit_.requested = quit_.requested || (!finished_ && (interrupted || is_done_())); }

    Quit& quit_;
    FunctionRef<bool()> is_done_;
    bool finished_ = false;
};

}  // namespace

void catch_interrupts() {
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int caught) {
            interrupted = true;
            // Only a person means a second one: `timeout` sends its SIGTERM twice.
            if (caught == SIGINT) std::signal(caught, SIG_DFL);
        });
    }
}

bool was_interrupted() { return interrupted; }

void run_in_real_time(App& app, FunctionRef<bool()> is_done) {
    Stopper& stopper = app.observe<Stopper>(is_done);
    app.run();
    stopper.finish();
}

void run_side_by_side(std::span<App* const> apps, FunctionRef<void()> after_frames) {
    using Clock = std::chrono::steady_clock;
    const auto has_quit = [](const App* app) { return app->world().singleton<Quit>().requested; };
    std::vector<Clock::time_point> last_frames(apps.size(), Clock::now());
    while (!interrupted && !std::ranges::all_of(apps, has_quit)) {
        const Clock::time_point start = Clock::now();
        for (std::size_t i = 0; i < apps.size(); ++i) {
            const Clock::time_point now = Clock::now();
            const std::chrono::duration<double> passed = now - std::exchange(last_frames[i], now);
            if (!has_quit(apps[i])) apps[i]->frame(passed.count());
        }
        after_frames();
        std::this_thread::sleep_until(start + std::chrono::milliseconds(4));
    }
}

void run_flat_out(App& app, std::uint64_t ticks, FunctionRef<bool()> is_done) {
    Progress progress(ticks);
    const Quit& quit = app.world().singleton<Quit>();
    for (std::uint64_t done = 0; done < ticks && !interrupted && !quit.requested && !is_done(); ++done) {
        app.tick();
        progress.update(done + 1);
    }
}

}  // namespace shoal::detail::runner
