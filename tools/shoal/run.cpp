#include "run.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>

#include "dump.hpp"
#include "screen.hpp"
#include "summary.hpp"

namespace tool {
namespace {

using namespace shoal;

constexpr int default_headless_ticks = 600;
constexpr int default_ticks_without_display = 300;

constinit std::atomic<bool> interrupted{false};

/// The first Ctrl-C ends the run after its tick, and writes what was asked for. A second ends the process.
void catch_interrupts() {
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int caught) {
            interrupted = true;
            std::signal(caught, SIG_DFL);
        });
    }
}

/// Shows on a terminal how far a long run has got.
class Progress {
public:
    explicit Progress(int ticks) : ticks_(ticks) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (shown_) fmt::print(stderr, "\r\033[K");
    }

    void update(int done) {
        if (!on_terminal_ || Clock::now() < next_) return;
        next_ = Clock::now() + std::chrono::milliseconds(200);
        shown_ = true;
        fmt::print(stderr, "\rtick {} of {}", done, ticks_);
    }

private:
    using Clock = std::chrono::steady_clock;

    int ticks_;
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
    Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(500);
};

/// The settings that every sample has.
struct CommonSettings {
    float tick_rate = 60;
    ScreenOptions screen;

    void add_to(Settings& settings) {
        settings.add("app.tick_rate", tick_rate, 1, 10'000, "ticks in a simulated second");
        settings.add("window.width", screen.width, 16, 8192, "of the window and of screenshots, in pixels");
        settings.add("window.height", screen.height, 16, 8192, "of the window and of screenshots, in pixels");
    }
};

void list(const Settings& settings) {
    for (const Settings::Entry& entry : settings.entries()) {
        fmt::print("{:<25} {:>6}   {} ({})\n", entry.name, entry.value(), entry.help, entry.range());
    }
}

void list_as_json(const Settings& settings) {
    const char* separator = "{";
    for (const Settings::Entry& entry : settings.entries()) {
        fmt::print(R"({}{}:{{"value":{},"min":{:.9g},"max":{:.9g},"help":{}}})", std::exchange(separator, ",\n"),
                   json_string(entry.name), entry.value(), entry.min, entry.max, json_string(entry.help));
    }
    fmt::print("}}\n");
}

/// Better to learn of a bad path before a long run than after it.
Status check_outputs(const RunOptions& options) {
    for (const std::optional<std::string>& path : {options.screenshot, options.dump}) {
        std::error_code ignored;
        // Opening a pipe twice would hand its reader an empty file.
        if (!path || std::filesystem::is_fifo(*path, ignored)) continue;
        if (const Result<OutputFile> trial = OutputFile::create(*path); !trial) return trial.error();
    }
    return {};
}

void run_in_window(App& app, std::optional<int> ticks) {
    const auto stop_when_done = [ticks](const Time& time, Quit& quit) {
        quit.requested = quit.requested || interrupted || (ticks && std::cmp_greater_equal(time.tick, *ticks));
    };
    app.add_system("shoal.stop", stop_when_done).in(groups::initialization);
    app.after_each_tick([stop_when_done, &world = app.world()](double /*seconds*/) {
        stop_when_done(world.singleton<Time>(), world.singleton<Quit>());
    });
    app.run();
}

void run_flat_out(App& app, int ticks) {
    Progress progress(ticks);
    for (int done = 0; done < ticks && !interrupted; ++done) {
        app.tick();
        progress.update(done + 1);
    }
}

/// One output that fails does not cost the others.
Exit write_outputs(App& app, const RunOptions& options, const Sample& sample, const TickTimes& times) {
    Exit status = Exit::success;
    const auto note = [&](const Status& written) {
        if (!written) status = complain(Exit::failure, written.error());
    };
    if (options.dump) note(write_dump(app.world(), *options.dump));
    if (options.screenshot) note(save_screenshot(app, *options.screenshot));
    fmt::print("{}", summarize(app, sample, times, options.json));
    return status;
}

Exit simulate(RunOptions& options, Sample& sample, const CommonSettings& common) {
    catch_interrupts();
    TickTimes times;
    App app({.threads = options.threads, .tick_rate = common.tick_rate});
    app.world().set_singleton(options.simd);
    app.after_each_tick([&](double seconds) { times.add(seconds); });
    sample.build(app, options.seed);

    bool visible = false;
    if (!options.headless || options.screenshot) {
        const Result<bool> opened = open_screen(app, common.screen);
        if (!opened) return complain(Exit::failure, opened.error());
        visible = *opened;
        sample.build_view(app);
    }
    if (!options.headless && !visible) {
        options.ticks = options.ticks.value_or(default_ticks_without_display);
        options.screenshot = options.screenshot.value_or(options.sample + ".png");
        fmt::print(stderr, "shoal: no display, so simulating {} ticks and writing {}\n", *options.ticks,
                   *options.screenshot);
    }

    visible ? run_in_window(app, options.ticks) : run_flat_out(app, options.ticks.value_or(default_headless_ticks));
    if (interrupted) fmt::print(stderr, "shoal: interrupted after {} ticks\n", times.count());
    return write_outputs(app, options, sample, times);
}

}  // namespace

Exit complain(Exit status, const Error& error) {
    fmt::print(stderr, "shoal: {}\n", error.message);
    return status;
}

Exit run(RunOptions options) {
    Result<std::unique_ptr<Sample>> found = make_sample(options.sample);
    if (!found) return complain(Exit::usage, found.error());
    Sample& sample = **found;

    CommonSettings common{.screen = {.title = "Shoal: " + options.sample, .offscreen = options.headless}};
    Settings settings;
    sample.add_settings(settings);
    common.add_to(settings);
    for (const auto& [name, value] : options.settings) {
        if (const Status set = settings.set(name, value); !set) return complain(Exit::usage, set.error());
    }
    if (const Status valid = sample.validate(); !valid) return complain(Exit::usage, valid.error());
    if (options.list_settings) {
        options.json ? list_as_json(settings) : list(settings);
        return Exit::success;
    }

    if (options.dump && options.dump == options.screenshot) {
        return complain(Exit::usage, {fmt::format("--dump and --screenshot both name '{}'", *options.dump)});
    }
    if (const Status writable = check_outputs(options); !writable) return complain(Exit::failure, writable.error());
    if (const std::string advice = sample.advice(); !advice.empty()) fmt::print(stderr, "shoal: {}\n", advice);
    return simulate(options, sample, common);
}

}  // namespace tool
