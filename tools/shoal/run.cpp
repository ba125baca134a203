#include "run.hpp"

#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <filesystem>

#include "dump.hpp"
#include "loop.hpp"
#include "recording_keeper.hpp"
#include "stage.hpp"
#include "summary.hpp"
#include "trace.hpp"

namespace tool {
namespace {

using namespace shoal;

constexpr int default_headless_ticks = 600;
constexpr int default_ticks_without_display = 300;

void list(const Settings& settings) {
    for (const Settings::Entry& entry : settings.entries()) {
        fmt::print("{:<25} {:>6}   {} ({})\n", entry.name, entry.value(), entry.help, entry.range());
    }
}

void list_as_json(const Settings& settings) {
    const char* separator = "{";
    for (const Settings::Entry& entry : settings.entries()) {
        fmt::print(R"({}{}:{{"value":{},"min":{:.9g},"max":{:.9g},"help":{}}})", std::exchange(separator, ",\n"),
                   json_string(entry.name),
                   std::holds_alternative<std::string*>(entry.variable) ? json_string(entry.value()) : entry.value(),
                   entry.min, entry.max, json_string(entry.help));
    }
    fmt::print("}}\n");
}

/// Better to learn of a bad path before a long run than after it.
Status check_outputs(const RunOptions& options) {
    for (const std::optional<std::string>& path :
         {options.screenshot, options.dump, options.save, options.record, options.trace}) {
        std::error_code ignored;
        // Opening a pipe twice would hand its reader an empty file.
        if (!path || std::filesystem::is_fifo(*path, ignored)) continue;
        if (const Result<OutputFile> trial = OutputFile::create(*path); !trial) return trial.error();
    }
    return {};
}

/// Null for the path of a scene.
Result<const NamedPlugin*> find_sample(const std::string& name) {
    std::vector<std::string_view> known;
    for (const NamedPlugin& plugin : named_plugins()) {
        if (plugin.scene_text && plugin.name == name) return &plugin;
        if (plugin.scene_text) known.push_back(plugin.name);
    }
    std::error_code ignored;
    if (name.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(name, ignored))
        return nullptr;
    return unknown_name("sample", name, known);
}

/// One `shoal run`, from its scene to its outputs.
class Runner {
public:
    Runner(RunOptions options, Scene scene, bool from_file)
        : options_(std::move(options)),
          scene_(std::move(scene)),
          from_file_(from_file),
          stage_(options_),
          app_(stage_.app) {}

    Exit run() {
        if (const Status ready = prepare(); !ready) return complain(Exit::failure, ready.error());
        if (const Status valid = check_assignments(); !valid) return complain(Exit::usage, valid.error());
        if (options_.list_settings) return list_settings();
        if (const Status built = build(); !built) return complain(Exit::failure, built.error());
        simulate();
        return write_outputs();
    }

private:
    /// Gathers the settings: the scene's, a replay's, and then those of the command line.
    Status prepare() {
        if (Status added = stage_.add_plugins(scene_); !added) return added;
        const Result<std::vector<Assignment>> own = scene_.settings_for(app_);
        if (!own) return Error{own.error().message + (stage_.plugins.empty() ? ". The scene lists no plugins" : "")};
        settings_ = *own;
        if (!options_.replay) return {};

        const Result<Recording> read = Recording::read(*options_.replay);
        if (!read) return read.error();
        recording_ = *read;
        if (read->label() != label())
            remark(fmt::format("'{}' was recorded from '{:.100}', not '{}'", *options_.replay, read->label(), label()));
        options_.seed = options_.seed.value_or(read->seed());
        for (const Assignment& each : read->settings()) {
            if (const Status known = app_.settings().check(each); !known) {
                return Error{fmt::format("cannot replay '{}', which was recorded from '{}': {}", *options_.replay,
                                         read->label(), known.error().message)};
            }
            overrides_.push_back(each);
        }
        return {};
    }

    /// A fault that the scene has alone is left for it to report, with its line.
    Status check_assignments() {
        const auto nothing = [] {};
        const bool scene_is_sound = static_cast<bool>(app_.settings().try_out(settings_, nothing));
        overrides_.insert(overrides_.end(), options_.settings.begin(), options_.settings.end());
        settings_.insert(settings_.end(), overrides_.begin(), overrides_.end());
        for (const Assignment& each : options_.settings) {
            if (Status valid = app_.settings().check(each); !valid) return valid;
        }
        return scene_is_sound ? app_.settings().try_out(settings_, nothing) : Status();
    }

    Exit list_settings() {
        if (const Status set = app_.settings().set(settings_); !set) return complain(Exit::failure, set.error());
        options_.json ? list_as_json(app_.settings()) : list(app_.settings());
        return Exit::success;
    }

    Status build() {
        if (Status writable = check_outputs(options_); !writable) return writable;
        if (Status added = scene_.add_to(app_, {.seed = options_.seed, .settings = overrides_}); !added) return added;
        if (!options_.headless || options_.screenshot) {
            const Result<bool> opened = open_screen(app_, stage_.screen, [&] { stage_.add_views(); });
            if (!opened) return opened.error();
            visible_ = *opened;
        }
        if (options_.load) {
            if (Status loaded = load(*options_.load); !loaded) return loaded;
        }
        if (Status saveable = options_.save ? check_saveable(app_.world()) : Status(); !saveable) return saveable;
        stage_.print_advice();

        if (recording_) replay_ = &app_.observe<Replay>(*recording_);
        if (options_.record) {
            recorder_ = &app_.observe<Recorder>(RecordOptions{.label = label()});
            app_.observe<RecordingKeeper>(*recorder_, *options_.record);
        }
        // A pipe can be read only once, and a replay brings its own changes.
        if (std::error_code ignored;
            from_file_ && !replay_ && std::filesystem::is_regular_file(scene_.name(), ignored)) {
            app_.observe<SceneWatcher>(scene_, [](const Result<std::string>& outcome) {
                remark(outcome ? *outcome : outcome.error().message);
            });
        }
        if (options_.trace) trace_.emplace(app_.world().jobs().timeline());
        app_.after_each_tick([this](double seconds) { times_.add(seconds); });
        return {};
    }

    /// The save has the settings that steer the simulation, and the command line then changes them.
    Status load(const std::string& path) {
        const Result<LoadReport> report = load_world(app_.world(), path);
        if (!report) return report.error();
        app_.note_edit();
        if (report->label != label())
            remark(fmt::format("'{}' was saved from '{:.100}', not '{}'", path, report->label, label()));
        for (const std::string& note : report->notes) remark(fmt::format("{}: {}", path, note));
        if (options_.seed && *options_.seed != app_.world().singleton<Seed>().value)
            remark("--seed has no effect on a saved world");

        std::vector<Assignment> live;
        for (const Assignment& each : options_.settings) {
            const Settings::Entry& entry = **app_.settings().find(each.name);
            const std::string before = entry.value();
            if (!entry.at_start_only) live.push_back(each);
            static_cast<void>(app_.settings().try_out({&each, 1}, [&] {
                if (entry.at_start_only && entry.value() != before)
                    remark(entry.name + " has no effect on a saved world");
            }));
        }
        return app_.settings().set(live);
    }

    /// Without its folder, which is nobody else's business.
    std::string label() const { return std::filesystem::path(options_.scene).filename().string(); }

    bool is_done() {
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

    void simulate() {
        const bool lacks_display = !options_.headless && !visible_;
        const std::uint64_t usual = recording_      ? recording_->ticks()
                                    : lacks_display ? default_ticks_without_display
                                                    : default_headless_ticks;
        const std::uint64_t ticks = options_.ticks ? *options_.ticks : usual;
        if (lacks_display) {
            options_.screenshot = options_.screenshot.value_or(std::filesystem::path(label()).stem().string() + ".png");
            remark(fmt::format("no display, so simulating {} ticks and writing {}", ticks, *options_.screenshot));
        }
        const auto done = [this] { return is_done(); };
        visible_ ? run_in_window(app_, done) : run_flat_out(app_, ticks, done);
        if (was_interrupted()) remark(fmt::format("interrupted after {} ticks", times_.count()));
    }

    /// One output that fails does not cost the others.
    Exit write_outputs() {
        Exit status = Exit::success;
        const auto note = [&](const Status& outcome) {
            if (!outcome) status = complain(Exit::failure, outcome.error());
        };
        if (replay_) note(replay_->status());
        if (options_.save) note(save_world(app_.world(), *options_.save, label()));
        if (options_.record) {
            note(recorder_->write(*options_.record));
            note(recorder_->status());
        }
        if (trace_ && options_.trace) note(trace_->write(*options_.trace));
        if (options_.dump) note(write_dump(app_.world(), *options_.dump));
        if (options_.screenshot) note(save_screenshot(app_, *options_.screenshot));
        fmt::print("{}", summarize(app_, stage_.stats(), times_, options_.json));
        return status;
    }

    RunOptions options_;
    Scene scene_;
    bool from_file_;
    /// Those that win over the scene's, and all of them.
    std::vector<Assignment> overrides_;
    std::vector<Assignment> settings_;
    std::optional<Recording> recording_;

    TickTimes times_;
    Stage stage_;
    App& app_;
    std::optional<Trace> trace_;
    Replay* replay_ = nullptr;
    Recorder* recorder_ = nullptr;
    bool visible_ = false;
    /// Whether it has paused at the end of a replay, and now runs until the user quits.
    bool held_ = false;
};

}  // namespace

Exit run(RunOptions options) {
    const Result<const NamedPlugin*> sample = find_sample(options.scene);
    if (!sample) return complain(Exit::usage, sample.error());
    if (options.print_scene) {
        if (!*sample)
            return complain(Exit::usage, {"--print-scene is for a sample, such as: shoal run boids --print-scene"});
        fmt::print("{}", (*sample)->scene_text());
        return Exit::success;
    }
    const Result<Scene> scene =
        *sample ? Scene::parse((*sample)->scene_text(), options.scene) : Scene::read(options.scene);
    if (!scene) return complain(Exit::failure, scene.error());
    catch_interrupts();
    return Runner(std::move(options), *scene, !*sample).run();
}

}  // namespace tool
