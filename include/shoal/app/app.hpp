#pragma once

#include <shoal/app/time.hpp>
#include <shoal/ecs/schedule.hpp>
#include <shoal/jobs/job_system.hpp>

namespace shoal {

/// How an App runs.
struct AppOptions {
    /// Threads for its own JobSystem. Zero means one for each usable core.
    int threads = 0;
    /// A JobSystem to share instead, which must outlive the app.
    JobSystem* jobs = nullptr;
    /// Ticks in a simulated second.
    double tick_rate = 60;
    /// A frame that is further behind than this drops the rest, so a slow machine slows the game down and does not
    /// fall further behind with every frame.
    int max_ticks_per_frame = 4;
};

/// Singleton: set `requested` to skip the remaining ticks of this frame, and end `App::run` after it.
struct Quit {
    bool requested = false;
};

/// A world, its schedule, and the loop that runs them with a fixed step.
class App {
public:
    explicit App(const AppOptions& options = {});
    App(const App&) = delete;
    App& operator=(const App&) = delete;
    ~App();

    World& world() { return world_; }
    const World& world() const { return world_; }
    Schedule& schedule() { return schedule_; }

    /// A plugin is any object with `build(App&)`, which adds a feature's singletons, entities, systems and other
    /// plugins. A plugin without data members is built once, however many ask for it; adding any other twice fails a
    /// check, since one of the two would be ignored.
    template <class Plugin>
    App& add_plugin(Plugin plugin) {
        if (note_plugin(type_info<Plugin>)) plugin.build(*this);
        return *this;
    }

    /// Short for `schedule().add(name, system)`.
    template <class System>
    Placement add_system(std::string_view name, System system) {
        return schedule_.add(name, std::move(system));
    }

    /// Calls `observer` after each tick from now on, with the real seconds that the tick took.
    void after_each_tick(Function<void(double seconds)> observer) { tick_observers_.push_back(std::move(observer)); }

    /// Runs the simulation group once, and advances `Time`.
    void tick();

    /// Runs the initialization group, the ticks that have come due now that `seconds` have passed, and the
    /// presentation group.
    void frame(double seconds);

    /// Runs frames by the real clock until `Quit` is requested. It runs at most 250 a second, and sleeps between.
    void run();

private:
    /// Returns whether the plugin is new.
    bool note_plugin(const TypeInfo& plugin);

    std::unique_ptr<JobSystem> own_jobs_;
    World world_;
    Schedule schedule_;
    std::vector<const TypeInfo*> plugins_;
    std::vector<Function<void(double)>> tick_observers_;
    double tick_seconds_;
    int max_ticks_per_frame_;
    /// Real time that no tick has covered yet, in ticks.
    double backlog_ = 0;
};

}  // namespace shoal
