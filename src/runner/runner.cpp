#include "runner/runner.hpp"

#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "runner/loop.hpp"
#include "runner/recording_keeper.hpp"

namespace shoal::detail::runner {
namespace {

constexpr int default_headless_ticks = 600;
constexpr int default_ticks_without_display = 300;

}  // namespace

Runner::Runner(const Program& program, RunOptions options, Scene scene, bool from_file)
    : options_(std::move(options)),
      scene_(std::move(scene)),
      from_file_(from_file),
      stage_(program, options_),
      app_(stage_.app) {}

Runner::~Runner() {
    if (!has_begun_) app_.run_hooks().cancel();
}

Exit Runner::run() {
    if (const Status ready = prepare(); !ready) return complain(Exit::failure, ready.error());
    if (const Status valid = check_usage(); !valid) return complain(Exit::usage, valid.error());
    if (const Status valid = check_assignments(); !valid) return complain(Exit::usage, valid.error());
    if (options_.list_settings) return list_settings();
    if (const Status built = build(); !built) return complain(Exit::failure, built.error());
    if (!simulate()) return Exit::success;
    const Exit status = write_outputs();
    fmt::print("{}", summarize(app_, stage_.stats(), times_, options_.json));
    return status;
}

std::string Runner::label() const { return std::filesystem::path(options_.scene).filename().string(); }

/// Gathers the settings: the scene's, a replay's, and then those of the command line.
Status Runner::prepare() {
    if (Status added = stage_.add_plugins(scene_); !added) return added;
    const Result<std::vector<Assignment>> own = scene_.settings_for(app_);
    if (!own) return Error{own.error().message + (stage_.plugins.empty() ? ". The scene lists no plugins" : "")};
    settings_ = *own;
    return options_.replay ? read_recording(*options_.replay) : Status();
}

Status Runner::read_recording(const std::string& path) {
    const Result<Recording> read = Recording::read(path);
    if (!read) return read.error();
    recording_ = *read;
    if (read->label() != label())
        remark(fmt::format("'{}' was recorded from '{:.100}', not '{}'", path, read->label(), label()));
    for (const std::string& type : read->unhashed_types())
        remark(fmt::format("'{}' has no hash of {:.200}, which is not reflected", path, type));
    options_.seed = options_.seed.value_or(read->seed());
    for (const Assignment& each : read->settings()) {
        if (const Status known = app_.settings().check(each); !known) {
            const std::string release = read->other_release(stage_.program.version);
            return Error{fmt::format("cannot replay '{}', which was recorded from '{}': {}{}{}", path, read->label(),
                                     known.error().message, release.empty() ? "" : "; ", release)};
        }
        overrides_.push_back(each);
    }
    return {};
}

/// A fault that the scene has alone is left for it to report, with its line.
Status Runner::check_assignments() {
    const auto nothing = [] {};
    const bool scene_is_sound = static_cast<bool>(app_.settings().try_out(settings_, nothing));
    overrides_.insert(overrides_.end(), options_.settings.begin(), options_.settings.end());
    settings_.insert(settings_.end(), overrides_.begin(), overrides_.end());
    for (const Assignment& each : options_.settings) {
        if (Status valid = app_.settings().check(each); !valid) return valid;
    }
    return scene_is_sound ? app_.settings().try_out(settings_, nothing) : Status();
}

Exit Runner::list_settings() {
    if (const Status set = app_.settings().set(settings_); !set) return complain(Exit::failure, set.error());
    print_settings(app_.settings(), options_.json);
    return Exit::success;
}

Status Runner::build() {
    if (Status writable = check_outputs(options_, app_.run_hooks()); !writable) return writable;
    if (Status filled = fill_world(); !filled) return filled;
    if (Status saveable = options_.save ? check_saveable(app_.world()) : Status(); !saveable) return saveable;
    if (!options_.headless && !visible_ && !options_.screenshot)
        options_.screenshot = std::filesystem::path(label()).stem().string() + ".png";
    // Only now is it known which files the scene and the plugins use.
    if (Status writable = check_outputs(options_, app_.run_hooks()); !writable) return writable;
    stage_.print_advice();
    if (Status listening = go_online(); !listening) return listening;
    add_observers();
    has_begun_ = true;
    return {};
}

/// A world that a save will replace is built with the save's seed and settings, since those decide what lies outside
/// it, such as its models.
Status Runner::fill_world() {
    SceneOptions start{.seed = options_.seed, .settings = overrides_};
    std::optional<SavedGame> saved;
    if (options_.load) {
        Result<SavedGame> read = SavedGame::read(*options_.load, app_);
        if (!read) return read.error();
        saved = *std::move(read);
        if (saved->seed()) start.seed = saved->seed();
        std::vector<Assignment> all = settings_;
        std::ranges::copy(saved->settings(), std::back_inserter(all));
        if (app_.settings().try_out(all, [] {}))
            std::ranges::copy(saved->settings(), std::back_inserter(start.settings));
    }

    if (Status added = scene_.add_to(app_, start); !added) return added;
    for (const NamedPlugin* plugin : stage_.plugins) {
        if (Status started = plugin->start ? plugin->start(app_) : Status(); !started) return started;
    }
    if (!options_.headless || options_.screenshot) {
        const Result<bool> opened = stage_.open_window();
        if (!opened) return opened.error();
        visible_ = *opened;
    }
    return saved ? load(*saved) : Status();
}

/// A recording that starts from a save has its seed and its settings in that.
void Runner::start_replay(const Recording& recording) {
    const auto value_of = [&](const Assignment& each) { return (*app_.settings().find(each.name))->value(); };
    std::vector<Assignment> asked = options_.settings;
    for (Assignment& each : asked) each.value = value_of(each);
    replay_ = &app_.observe<Replay>(recording, stage_.program.version);
    for (const Assignment& each : asked) {
        if (each.value != value_of(each)) remark(each.name + " has no effect on this replay");
    }
    if (options_.seed != recording.seed() && options_.seed != app_.world().singleton<const Seed>().value)
        remark("--seed has no effect on this replay");
}

void Runner::add_observers() {
    if (recording_) start_replay(*recording_);
    if (options_.record) {
        recorder_ = &app_.observe<Recorder>(RecordOptions{.label = label(), .version = stage_.program.version});
        app_.observe<RecordingKeeper>(*recorder_, *options_.record);
    }
    // A pipe can be read only once, and a replay brings its own changes.
    if (std::error_code ignored; from_file_ && !replay_ && std::filesystem::is_regular_file(scene_.name(), ignored)) {
        app_.observe<SceneWatcher>(
            scene_, [](const Result<std::string>& outcome) { remark(outcome ? *outcome : outcome.error().message); });
    }
    if (options_.trace) trace_.emplace(app_.world().jobs().timeline());
    app_.after_each_tick([this, between = 0.0](double seconds) mutable {
        const double before = std::exchange(between, seconds_between_ticks());
        times_.add(seconds + between - before);
    });
}

/// The save has the settings that steer the simulation, and the command line then changes them.
Status Runner::load(const SavedGame& saved) {
    if (Status loaded = saved.load_into(app_, label()); !loaded) return loaded;
    if (options_.seed && *options_.seed != app_.world().singleton<Seed>().value)
        remark("--seed has no effect on a saved world");

    std::vector<Assignment> live;
    for (const Assignment& each : options_.settings) {
        const Settings::Entry& entry = **app_.settings().find(each.name);
        const std::string before = entry.value();
        if (!entry.at_start_only) live.push_back(each);
        static_cast<void>(app_.settings().try_out({&each, 1}, [&] {
            if (entry.at_start_only && entry.value() != before) remark(entry.name + " has no effect on a saved world");
        }));
    }
    return app_.settings().set(live);
}

bool Runner::is_done() {
    if (options_.ticks && std::cmp_greater_equal(times_.count(), *options_.ticks)) return true;
    if (!replay_ || (replay_->status() && (!replay_->finished() || options_.ticks))) return false;
    // Someone who has the debugger open wants to look at this very moment.
    if (!held_ && visible_ && debugger_is_open(app_)) {
        held_ = true;
        app_.set_paused(true);
        remark(replay_->status() ? "the replay has ended" : replay_->status().error().message);
    }
    return !held_;
}

bool Runner::simulate() {
    const bool lacks_display = !options_.headless && !visible_;
    const std::uint64_t usual = recording_      ? recording_->ticks()
                                : lacks_display ? default_ticks_without_display
                                                : default_headless_ticks;
    const std::uint64_t ticks = options_.ticks ? *options_.ticks : usual;
    if (lacks_display && options_.screenshot)
        remark(fmt::format("no display, so simulating {} ticks and writing {}", ticks, *options_.screenshot));
    const auto done = [this] { return is_done(); };
    visible_ || options_.is_server ? run_in_real_time(app_, done) : run_flat_out(app_, ticks, done);
    if (was_interrupted())
        remark(fmt::format("{} after {} ticks", options_.is_server ? "stopped" : "interrupted", times_.count()));
    return true;
}

/// One output that fails does not cost the others.
Exit Runner::write_outputs() {
    Exit status = Exit::success;
    const auto note = [&](const Status& outcome) {
        if (!outcome) status = complain(Exit::failure, outcome.error());
    };
    RunHooks& hooks = app_.run_hooks();
    note(hooks.close());
    if (replay_) note(replay_->status());
    if (options_.save) {
        const Status free = check_not_in_use(*options_.save, hooks, options_.load);
        note(free ? save_world(app_.world(), *options_.save, label(), {.self_contained = true}) : free);
    }
    if (options_.record) {
        const Status free = check_not_in_use(*options_.record, hooks);
        note(free ? recorder_->write(*options_.record) : free);
        note(recorder_->status());
    }
    write_results(stage_, options_, trace_, note);
    return status;
}

}  // namespace shoal::detail::runner
