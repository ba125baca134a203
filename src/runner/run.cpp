#include <shoal/runner/run.hpp>

#include <shoal/core/path.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "runner/game_app.hpp"
#include "runner/output/dump.hpp"
#include "runner/output/output_checks.hpp"
#include "runner/output/progress_line.hpp"
#include "runner/output/recording_autosave.hpp"
#include "runner/output/settings_list.hpp"
#include "runner/output/summary.hpp"
#include "runner/output/trace.hpp"
#include "runner/process/messages.hpp"
#include "runner/process/signals.hpp"
#include "runner/samples.hpp"
#include "runner/saved_game.hpp"

namespace shoal::cli {

using namespace detail::runner;

namespace {

constexpr int default_headless_ticks = 600;
/// Presentation runs after each of these last ticks, or particles and trails would be missing from a screenshot.
constexpr std::uint64_t ticks_before_screenshot = 600;
constexpr int default_ticks_without_display = 300;

/// Part of the sync test. A loaded save replaces all else that a view has done to the world, but not a singleton that
/// it has added, so a peer with a window would never have the hash of one without.
Status check_view(std::span<const untyped::Singleton> before, const World& world) {
    for (const untyped::Singleton& each : untyped::singletons(world)) {
        if (each.type->transient || !each.type->schema ||
            std::ranges::count(before, each.value, &untyped::Singleton::value) > 0)
            continue;
        return Error{
            fmt::format("the sync test fails before its first tick: the view adds the singleton {} to the simulation's "
                        "state. Make it shoal_transient, or add it in build",
                        each.type->schema().name)};
    }
    return {};
}

/// Requests Quit once `is_done` says so. It asks after each tick, so that a frame runs no tick too many, and in each
/// frame, so that a paused run can end.
class QuitWhenDone final : public AppObserver {
public:
    QuitWhenDone(App& app, Function<bool()> is_done)
        : quit_(app.world().singleton<Quit>()), is_done_(std::move(is_done)) {
        ask();
    }

private:
    void between_ticks() override { ask(); }
    void before_presentation() override { ask(); }
    void ask() { quit_.requested = quit_.requested || is_done_(); }

    Quit& quit_;
    Function<bool()> is_done_;
};

}  // namespace

/// The steps of a Run, and all that it holds.
class Run::State {
public:
    State(Run& run, Program program, RunOptions options)
        : run_(run), program_(std::move(program)), options_(std::move(options)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (built_ && !has_started_) built_->app.run_hooks().cancel();
    }

    std::optional<Exit> start();
    bool frame();
    Exit write_outputs();
    Status write_recording(const std::string& path);

    GameApp& built() const {
        SHOAL_REQUIRE(built_, "a Run has no app before its start");
        return *built_;
    }
    App& app() const { return built().app; }
    const Scene& scene() const {
        if (!options_.parsed_scene) detail::fail({"a Run has no scene before its start"});
        return *options_.parsed_scene;
    }
    const RunOptions& options() const { return options_; }
    const TickTimes& times() const { return times_; }
    bool is_on_screen() const { return is_on_screen_; }
    bool is_real_time() const { return is_on_screen_ || options_.real_time; }
    /// Clears the progress line, and stops asking the app to quit.
    void end_loop();

private:
    using Clock = std::chrono::steady_clock;

    /// Whether the user wanted a window and there is no display, so that the run ends with a screenshot instead.
    bool lacks_display() const { return !options_.headless && !is_real_time(); }
    std::string label() const { return label_of(options_.scene); }

    std::optional<Exit> read_scene();
    Status gather_settings();
    Status read_recording(const std::string& path);
    Status check_assignments();
    Exit list_settings();
    Status build_world();
    Status fill_world();
    void note_given_options(bool has_saved_seed, std::uint64_t default_seed);
    Status load(const SavedGame& saved);
    void start_replay(const Recording& recording);
    void add_observers();
    void begin_loop();
    bool is_done();

    Run& run_;
    Program program_;
    RunOptions options_;
    /// Whether `--seed` was given. A replay later puts its own seed in the options.
    bool has_seed_flag_ = options_.seed.has_value();
    /// Whether the scene is a file of the user's, and not one that is built in.
    bool from_file_ = false;
    /// The settings that win over the scene's: a replay's, and then those of `--set`.
    std::vector<Assignment> overrides_;
    /// The scene's settings, followed by the overrides.
    std::vector<Assignment> settings_;
    /// The settings that the user wrote, in a scene file or with `--set`.
    std::vector<Assignment> given_settings_;
    std::optional<Recording> recording_;

    TickTimes times_;
    std::unique_ptr<GameApp> built_;
    std::optional<Trace> trace_;
    SyncTest* sync_test_ = nullptr;
    Replay* replay_ = nullptr;
    Recorder* recorder_ = nullptr;
    bool is_on_screen_ = false;
    bool has_started_ = false;
    bool has_ended_ = false;
    /// Whether the run has paused at the end of a replay, and now goes on until the user quits.
    bool is_held_at_replay_end_ = false;

    /// When the last real-time frame began.
    std::optional<Clock::time_point> last_frame_;
    /// The ticks that a run which is not in real time has yet to do.
    std::uint64_t ticks_left_ = 0;
    std::optional<ProgressLine> progress_;
};

std::optional<Exit> Run::State::start() {
    SHOAL_REQUIRE(!built_, "a Run can be started only once");
    if (std::optional<Exit> exit = read_scene()) return exit;
    catch_interrupts();
    built_ = std::make_unique<GameApp>(program_, options_);
    if (const Status ready = gather_settings(); !ready) return Exit::failure(ready.error());
    if (const Status valid = run_.check_usage(); !valid) return Exit::usage(valid.error());
    if (const Status valid = check_assignments(); !valid) return Exit::usage(valid.error());
    if (options_.list_settings) return list_settings();
    if (const Status ready = build_world(); !ready) return Exit::failure(ready.error());
    begin_loop();
    return std::nullopt;
}

/// Finds and parses the scene that the options name. Returns an Exit for an error, and after `--print-scene`.
std::optional<Exit> Run::State::read_scene() {
    const bool prints_own_scene = options_.print_scene && program_.main_game;
    const Result<const Game*> found = find_built_in(program_, prints_own_scene ? "" : options_.scene);
    if (!found) return Exit::usage(found.error());
    const Game* const built_in = *found;
    if (options_.print_scene) {
        if (!built_in)
            return Exit::usage(
                {fmt::format("--print-scene is for a sample, such as: {} --print-scene", example_run(program_))});
        fmt::print("{}", built_in->scene);
        return Exit();
    }
    from_file_ = !built_in;
    if (built_in) options_.scene = built_in->name;
    if (options_.parsed_scene) return std::nullopt;
    const Result<Scene> read = detail::runner::read_scene(built_in, options_.scene);
    if (!read) return Exit::failure(read.error());
    options_.parsed_scene = *read;
    return std::nullopt;
}

/// Builds the games, and gathers the settings of the scene and of any replay.
Status Run::State::gather_settings() {
    if (Status added = built().build_games(scene()); !added) return added;
    const Result<std::vector<Assignment>> own = scene().settings_for(app());
    if (!own) return Error{own.error().message + (built().games.empty() ? ". The scene lists no plugins" : "")};
    settings_ = *own;
    if (from_file_) given_settings_ = *own;
    std::ranges::copy(options_.settings, std::back_inserter(given_settings_));
    return options_.replay ? read_recording(*options_.replay) : Status();
}

Status Run::State::read_recording(const std::string& path) {
    const Result<Recording> read = Recording::read(path);
    if (!read) return read.error();
    recording_ = *read;
    if (read->label() != label())
        print_message(fmt::format("'{}' was recorded from '{:.100}', not '{}'", path, read->label(), label()));
    for (const std::string& type : read->unhashed_types())
        print_message(fmt::format("'{}' has no hash of {:.200}, which is not reflected", path, type));
    options_.seed = options_.seed.value_or(read->seed());
    for (const Assignment& each : read->settings()) {
        if (const Status known = app().settings().check(each); !known) {
            const std::string release = read->other_release(program_.version);
            return Error{fmt::format("cannot replay '{}', which was recorded from '{}': {}{}{}", path, read->label(),
                                     known.error().message, release.empty() ? "" : "; ", release)};
        }
        overrides_.push_back(each);
    }
    return {};
}

/// Adds and checks the settings of `--set`. A fault that the scene has without them is left for the scene to report,
/// with its line.
Status Run::State::check_assignments() {
    const auto nothing = [] {};
    const bool scene_is_valid = static_cast<bool>(app().settings().try_out(settings_, nothing));
    overrides_.insert(overrides_.end(), options_.settings.begin(), options_.settings.end());
    settings_.insert(settings_.end(), overrides_.begin(), overrides_.end());
    for (const Assignment& each : options_.settings) {
        if (Status valid = app().settings().check(each); !valid) return valid;
    }
    return scene_is_valid ? app().settings().try_out(settings_, nothing) : Status();
}

Exit Run::State::list_settings() {
    if (const Status set = app().settings().set(settings_); !set) return Exit::failure(set.error());
    print_settings(app().settings(), options_.json);
    return {};
}

Status Run::State::build_world() {
    if (Status writable = check_outputs(options_, app().run_hooks()); !writable) return writable;
    if (Status filled = fill_world(); !filled) return filled;
    if (Status saveable = options_.save ? check_saveable(app().world()) : Status(); !saveable) return saveable;
    if (lacks_display() && !options_.screenshot) options_.screenshot = path_text(native_path(label()).stem()) + ".png";
    // Only now is it known which files the scene and the plugins use.
    if (Status writable = check_outputs(options_, app().run_hooks()); !writable) return writable;
    built().print_warnings();
    if (Status ready = run_.before_first_tick(); !ready) return ready;
    add_observers();
    has_started_ = true;
    return {};
}

/// A world that a save will replace is built with the save's seed and settings, since those decide what lies outside
/// it, such as its models.
Status Run::State::fill_world() {
    SceneOptions start{.seed = options_.seed, .settings = overrides_};
    std::optional<SavedGame> saved;
    if (options_.load) {
        Result<SavedGame> read = SavedGame::read(*options_.load, app());
        if (!read) return read.error();
        saved = *std::move(read);
        saved->add_overrides_to(start, settings_, app());
    }

    const std::uint64_t default_seed = app().world().singleton<const Seed>().value;
    if (Status added = scene().add_to(app(), start); !added) return added;
    note_given_options(saved && saved->seed(), default_seed);
    if (Status started = built().start_games(); !started) return started;
    if (!options_.headless || options_.screenshot) {
        const std::vector<untyped::Singleton> before = untyped::singletons(app().world());
        const Result<bool> opened = built().open_window();
        if (!opened) return opened.error();
        if (Status same = options_.sync_test > 0 ? check_view(before, app().world()) : Status(); !same) return same;
        is_on_screen_ = *opened;
    }
    return saved ? load(*saved) : Status();
}

/// Starts the replay, and warns of flags that it overrides: a recording that starts from a save takes the seed and the
/// settings from that save.
void Run::State::start_replay(const Recording& recording) {
    const auto value_of = [&](const Assignment& each) { return (*app().settings().find(each.name))->value(); };
    std::vector<Assignment> asked = options_.settings;
    for (Assignment& each : asked) each.value = value_of(each);
    replay_ = &app().observe<Replay>(recording, program_.version);
    for (const Assignment& each : asked) {
        if (each.value != value_of(each)) print_message(each.name + " has no effect on this replay");
    }
    if (options_.seed != recording.seed() && options_.seed != app().world().singleton<const Seed>().value)
        print_message("--seed has no effect on this replay");
}

void Run::State::add_observers() {
    if (options_.sync_test > 0) sync_test_ = &app().observe<SyncTest>(options_.sync_test);
    if (recording_) start_replay(*recording_);
    if (options_.record) {
        recorder_ = &app().observe<Recorder>(RecordOptions{.label = label(), .version = program_.version});
        app().observe<RecordingAutosave>(*recorder_, *options_.record);
    }
    // A pipe can be read only once, and a replay brings its own changes.
    if (std::error_code ignored;
        from_file_ && !replay_ && std::filesystem::is_regular_file(native_path(scene().name()), ignored)) {
        app().observe<SceneWatcher>(scene(), [](const Result<std::string>& outcome) {
            print_message(outcome ? *outcome : outcome.error().message);
        });
    }
    if (options_.trace) trace_.emplace(app().world().jobs().timeline());
    app().after_each_tick([this, between = 0.0](double seconds) mutable {
        const double before = std::exchange(between, run_.seconds_between_ticks());
        times_.add(seconds + between - before);
    });
}

/// Loads the save, which has the settings that steer the simulation, and then applies `--set` over those.
Status Run::State::load(const SavedGame& saved) {
    if (Status loaded = saved.load_into(app(), label()); !loaded) return loaded;
    if (options_.seed && *options_.seed != app().world().singleton<Seed>().value)
        print_message("--seed has no effect on a saved world");

    std::vector<Assignment> live;
    for (const Assignment& each : options_.settings) {
        const Settings::Entry& entry = **app().settings().find(each.name);
        const std::string before = entry.value();
        if (!entry.at_start_only) live.push_back(each);
        static_cast<void>(app().settings().try_out({&each, 1}, [&] {
            if (entry.at_start_only && entry.value() != before)
                print_message(entry.name + " has no effect on a saved world");
        }));
    }
    return app().settings().set(live);
}

bool Run::State::is_done() {
    if (was_interrupted() || (sync_test_ && !sync_test_->status())) return true;
    if (options_.ticks && std::cmp_greater_equal(times_.count(), *options_.ticks)) return true;
    if (!replay_ || (replay_->status() && (!replay_->finished() || options_.ticks))) return false;
    // Someone who has the debugger open wants to look at this very moment.
    if (!is_held_at_replay_end_ && is_on_screen_ && debugger_is_open(app())) {
        is_held_at_replay_end_ = true;
        app().set_paused(true);
        print_message(replay_->status() ? "the replay has ended" : replay_->status().error().message);
    }
    return !is_held_at_replay_end_;
}

/// Sets the singleton GivenOptions. `default_seed` is the Seed that the app had before the scene was added.
void Run::State::note_given_options(bool has_saved_seed, std::uint64_t default_seed) {
    const bool file_has_seed =
        from_file_ && !has_saved_seed && app().world().singleton<const Seed>().value != default_seed;
    GivenOptions given{.has_seed = has_seed_flag_ || file_has_seed};
    for (const Assignment& each : given_settings_) given.settings.push_back((*app().settings().find(each.name))->name);
    app().world().set_singleton(std::move(given));
}

void Run::State::begin_loop() {
    if (is_real_time()) {
        app().observe<QuitWhenDone>([this] { return !has_ended_ && is_done(); });
        return;
    }
    const std::uint64_t usual = recording_        ? recording_->ticks()
                                : lacks_display() ? default_ticks_without_display
                                                  : default_headless_ticks;
    ticks_left_ = options_.ticks ? *options_.ticks : usual;
    if (lacks_display() && options_.screenshot)
        print_message(
            fmt::format("no display, so simulating {} ticks and writing {}", ticks_left_, *options_.screenshot));
    progress_.emplace(ticks_left_);
}

bool Run::State::frame() {
    SHOAL_REQUIRE(has_started_ && !has_ended_, "a Run has frames only between its start and its outputs");
    App& running = app();
    const Quit& quit = running.world().singleton<const Quit>();
    if (quit.requested) return false;
    if (is_real_time()) {
        const Clock::time_point now = Clock::now();
        // The first frame has a tick, since entities have no true matrices before one.
        const double seconds = last_frame_ ? std::chrono::duration<double>(now - *last_frame_).count()
                                           : running.world().singleton<const Time>().dt;
        last_frame_ = now;
        running.frame(seconds);
        return !quit.requested;
    }
    if (ticks_left_ == 0 || is_done()) return false;
    sync_test_ ? sync_test_->tick() : running.tick();
    --ticks_left_;
    if (options_.screenshot && !sync_test_ && ticks_left_ > 0 && ticks_left_ < ticks_before_screenshot)
        present_unseen(running);
    if (progress_) progress_->update(times_.count());
    return ticks_left_ > 0 && !quit.requested && !is_done();
}

void Run::State::end_loop() {
    has_ended_ = true;
    progress_.reset();
    if (is_real_time()) app().world().singleton<Quit>().requested = false;
}

Status Run::State::write_recording(const std::string& path) {
    SHOAL_REQUIRE(recorder_, "this Run makes no recording");
    const Status free = check_not_in_use(path, app().run_hooks());
    return free ? recorder_->write(path) : free;
}

Exit Run::State::write_outputs() {
    end_loop();
    Exit exit;
    const auto report = [&](const Status& outcome) {
        if (outcome) return;
        print_message(outcome.error().message);
        exit.status = 1;
    };
    RunHooks& hooks = app().run_hooks();
    const auto may_write = [&](const std::string& path, const std::optional<std::string>& may_replace = {}) {
        const Status free = check_not_in_use(path, hooks, may_replace);
        report(free);
        return static_cast<bool>(free);
    };

    report(hooks.close());
    if (sync_test_) report(sync_test_->status());
    if (replay_) report(replay_->status());
    if (options_.save && may_write(*options_.save, options_.load))
        report(save_world(app().world(), *options_.save, label(), {.self_contained = true}));
    if (options_.record) {
        report(write_recording(*options_.record));
        report(recorder_->status());
    }
    if (trace_ && options_.trace && may_write(*options_.trace)) report(trace_->write(*options_.trace));
    if (options_.dump && may_write(*options_.dump)) report(write_dump(app().world(), *options_.dump));
    if (options_.screenshot) {
        draw_screenshot(app());  // A view may read files as it draws, so this comes before the check.
        if (may_write(*options_.screenshot)) report(save_screenshot(app(), *options_.screenshot));
    }
    return exit;
}

Run::Run(Program program, RunOptions options)
    : state_(std::make_unique<State>(*this, std::move(program), std::move(options))) {}
Run::~Run() = default;

std::optional<Exit> Run::start() { return state_->start(); }
bool Run::frame() { return state_->frame(); }

Exit Run::finish() {
    state_->end_loop();
    if (was_interrupted())
        print_message(
            fmt::format("{} after {} ticks", state_->options().real_time ? "stopped" : "interrupted", tick_count()));
    Exit exit = write_outputs();
    print_summary();
    return exit;
}

bool Run::is_real_time() const { return state_->is_real_time(); }
App& Run::app() { return state_->app(); }
const Scene& Run::scene() const { return state_->scene(); }
std::span<const Game* const> Run::games() const { return state_->built().games; }
bool Run::is_on_screen() const { return state_->is_on_screen(); }
std::uint64_t Run::tick_count() const { return state_->times().count(); }
void Run::add_status_line(std::string (*text)(const World& world)) { print_in_each_frame(app(), text); }

Exit Run::write_outputs() { return state_->write_outputs(); }
Status Run::write_recording(const std::string& path) { return state_->write_recording(path); }

void Run::print_summary(std::span<const Stat> extra) {
    std::vector<Stat> stats = state_->built().stats();
    stats.insert(stats.end(), extra.begin(), extra.end());
    fmt::print("{}", summarize(app(), stats, state_->times(), state_->options().json));
}

}  // namespace shoal::cli
