#pragma once

#include <algorithm>

#include <shoal/app/observer.hpp>
#include <shoal/app/run_hooks.hpp>
#include <shoal/app/settings.hpp>
#include <shoal/app/time.hpp>
#include <shoal/ecs/schedule.hpp>
#include <shoal/jobs/job_system.hpp>

namespace shoal {

/// How an App runs.
struct AppOptions {
    /// The threads of the app's own JobSystem. Zero means one for each usable core.
    int threads = 0;
    /// A JobSystem to share in place of the app's own. It must outlive the app.
    JobSystem* jobs = nullptr;
    /// Ticks in a simulated second. The fixed timestep is the inverse of this rate.
    double tick_rate = 60;
    /// The most ticks that one frame runs. A frame that is further behind drops the rest, so a slow machine slows the
    /// game down and avoids the spiral of death. Time that the last frame has waited for the display does not count.
    int max_ticks_per_frame = 4;
};

/// Singleton: set `requested` to skip the remaining ticks of this frame, and end `App::run` after it.
struct Quit {
    static constexpr bool shoal_transient = true;

    bool requested = false;
};

/// A world, its schedule, and the game loop that runs them with a fixed timestep.
class App {
public:
    explicit App(const AppOptions& options = {});
    App(const App&) = delete;
    App& operator=(const App&) = delete;
    ~App();

    World& world() { return world_; }
    const World& world() const { return world_; }
    Schedule& schedule() { return schedule_; }
    /// The variables that users may set by name. The app adds "app.tick_rate", and plugins add their own.
    Settings& settings() { return settings_; }
    const Settings& settings() const { return settings_; }
    /// Where a plugin names its files, its state outside the world, and its last step.
    RunHooks& run_hooks() { return run_hooks_; }
    const RunHooks& run_hooks() const { return run_hooks_; }

    /// Builds a plugin at once. A plugin is any object with `build(App&)`, which adds a feature's singletons, entities,
    /// systems and other plugins. A plugin without data members is built once, however many ask for it; adding any
    /// other twice fails a check, since one of the two would be ignored.
    template <class Plugin>
    App& add_plugin(Plugin plugin) {  // NOLINT(performance-unnecessary-value-param): build may move from it.
        const DefaultFloatMode float_mode;
        if (register_plugin(type_info<Plugin>)) plugin.build(*this);
        return *this;
    }

    /// Short for `schedule().add(name, system)`.
    template <class System>
    Placement add_system(std::string_view name, System system) {
        return schedule_.add(name, std::move(system));
    }

    /// Makes the singleton T an input of the simulation, which replays record and rewinding keeps. Exactly once before
    /// each tick it is set to `source(World&)`, which reads the devices or the network and changes no other state.
    template <class T, class F>
    void add_input(F source) {
        static_assert(Reflected<T> && std::is_copy_constructible_v<T> && std::is_default_constructible_v<T> &&
                          !detail::is_transient<T>,
                      "An input must be a copyable type with a default value, named by SHOAL_REFLECT");
        world_.set_singleton(T());
        register_input(type_info<T>,
                       [read = std::move(source)](World& world) mutable { world.set_singleton<T>(read(world)); });
    }

    /// The types that `add_input` has been given, in that order.
    std::span<const TypeInfo* const> inputs() const { return inputs_; }

    /// Makes an observer from `(*this, args...)`. The app owns it, and ends it before the systems and the world.
    template <class Observer, class... Args>
    Observer& observe(Args&&... args) {
        std::unique_ptr<Observer> made(new Observer(*this, std::forward<Args>(args)...));
        return static_cast<Observer&>(*observers_.emplace_back(std::move(made)));
    }

    /// Calls `observer` after each tick from now on, with the real seconds that the tick took.
    void after_each_tick(Function<void(double seconds)> observer);

    /// Call this after changing the simulation's state between ticks. Replays and rewinding then take in the world as
    /// it is. A restored snapshot or a loaded save is noticed without this call.
    void note_edit();
    /// Like `note_edit`, for the state outside the world that `RunHooks::add_state` has added. A recording then takes
    /// in only that state.
    void note_external_edit();
    /// Tells the observers now of a restore that they would otherwise hear of before the next tick or picture.
    void note_any_restore();

    /// Reads the input, runs the simulation group once, and advances `Time`.
    void tick();

    /// Runs a tick again, as rewinding and prediction do: the input singletons keep what the caller has put there, and
    /// no observer hears of it.
    void resimulate_tick();
    /// Calls `work`, which restores an earlier state of the world and resimulates up to the present tick. Observers
    /// take that for a correction of the same timeline, and not for an edit.
    void roll_back(FunctionRef<void()> work);

    /// The value of the setting "app.tick_rate".
    float tick_rate() const { return tick_rate_; }

    /// Sets the simulated seconds in a real one, from 0 to 1,000,000. The scale changes how often frames run ticks, and
    /// never `Time::dt`. A network client sets it to keep step with its server.
    void set_time_scale(double scale);

    /// Raises `AppOptions::max_ticks_per_frame` to at least this.
    void allow_ticks_per_frame(int ticks) { max_ticks_per_frame_ = std::max(max_ticks_per_frame_, ticks); }

    /// While the app is paused, frames run no ticks. A direct call of `tick` still runs one.
    void set_paused(bool paused) { paused_ = paused; }
    bool paused() const { return paused_; }

    /// Runs the presentation group alone, to show the world as it is.
    void present();

    /// Runs the initialization group, the ticks that have come due now that `seconds` have passed, and the
    /// presentation group.
    void frame(double seconds);

    /// Runs frames by the real clock until `Quit` is requested, at most 250 a second, and sleeps between them.
    void run();

private:
    friend class Rewinder;

    /// Records that a plugin has been added, and returns whether it is new.
    bool register_plugin(const TypeInfo& plugin);
    void register_input(const TypeInfo& type, Function<void(World&)> read);
    template <class F>
    void each_observer(const F& visit);
    /// Whether the app itself would fail without this singleton.
    bool relies_on(const TypeInfo& type, const void* value) const;
    void simulate();
    /// Whether a snapshot or a save has been restored, and the observers have yet to hear of it.
    bool was_restored() const { return !rolling_back_ && restores_seen_ != world_.restore_count(); }
    void note_rewind();
    /// Updates the app's tick rate and restore count from the world, which a restore may have changed.
    void sync_with_world();

    std::unique_ptr<JobSystem> own_jobs_;
    World world_;
    Schedule schedule_;
    std::vector<const TypeInfo*> plugins_;
    Settings settings_;
    RunHooks run_hooks_{world_};
    std::vector<const TypeInfo*> inputs_;
    std::vector<Function<void(World&)>> input_sources_;
    std::vector<std::unique_ptr<AppObserver>> observers_;
    float tick_rate_ = 0;
    std::uint64_t restores_seen_ = 0;
    bool rolling_back_ = false;
    bool paused_ = false;
    int max_ticks_per_frame_;
    double time_scale_ = 1;
    /// The fixed-timestep accumulator: real time that no tick has covered yet, in ticks.
    double accumulator_ = 0;
};

}  // namespace shoal
