#include <shoal/app/app.hpp>

#include <shoal/core/detail/platform.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/jobs/timeline.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

namespace shoal {
namespace {

using Clock = std::chrono::steady_clock;

/// The shortest frame of `App::run`, which keeps a loop that no display paces from spinning a core.
constexpr std::chrono::microseconds shortest_frame{4000};

/// The most seconds of waiting for the display that a frame catches up on. A display may hold a hidden window back for
/// a second in each frame, and a longer wait is a suspended machine.
constexpr double longest_wait_made_up = 2;

/// The tolerance of the accumulator, so that frame times which add up to a whole tick on paper do not miss it by a
/// rounding error.
constexpr double rounding_slack = 1e-6;

std::unique_ptr<JobSystem> own_jobs_for(const AppOptions& options) {
    return options.jobs ? nullptr : std::make_unique<JobSystem>(JobOptions{.threads = options.threads});
}

class TickObserver final : public AppObserver {
public:
    TickObserver(App& /*app*/, Function<void(double)> observer) : observer_(std::move(observer)) {}
    void after_tick(double seconds) override { observer_(seconds); }

private:
    Function<void(double)> observer_;
};

}  // namespace

Status Time::shoal_validate() const {
    if (dt >= 1e-7F && dt <= 1e4F) return {};
    return Error{detail::concat({"dt must be from 0.0000001 to 10000 seconds, not ", dt})};
}

/// Visits the observers that exist at the start. One that an observer makes meanwhile is first visited by the next
/// call.
template <class F>
void App::each_observer(const F& visit) {
    // NOLINTNEXTLINE(modernize-loop-convert): the vector may grow.
    for (std::size_t i = 0, count = observers_.size(); i < count; ++i) visit(*observers_[i]);
}

App::App(const AppOptions& options)
    : own_jobs_(own_jobs_for(options)),
      world_(options.jobs ? *options.jobs : *own_jobs_),
      schedule_(world_),
      max_ticks_per_frame_(options.max_ticks_per_frame) {
    const DefaultFloatMode float_mode;
    tick_rate_ = static_cast<float>(options.tick_rate);
    SHOAL_REQUIRE(options.tick_rate >= 0.001 && options.tick_rate <= 1e6, "AppOptions::tick_rate is ",
                  options.tick_rate, "; it must be from 0.001 to 1000000");
    SHOAL_REQUIRE(options.max_ticks_per_frame >= 1, "AppOptions::max_ticks_per_frame is ", options.max_ticks_per_frame,
                  "; it must be at least 1");
    world_.set_singleton(Time{.dt = Time::dt_at(tick_rate_)});
    world_.set_singleton(Seed{});
    world_.set_singleton(Frame{});
    world_.set_singleton(Quit{});
    serialization::require_singletons(
        world_, [this](const TypeInfo& type, const void* value) { return relies_on(type, value); });
    settings_
        .add("app.tick_rate", tick_rate_, std::min(tick_rate_, 1.0F), std::max(tick_rate_, 10'000.0F),
             "ticks in a simulated second")
        .at_start_only = true;
    settings_.on_change([this](const Settings::Entry& entry) {
        if (entry.name == "app.tick_rate") world_.singleton<Time>().dt = Time::dt_at(tick_rate_);
        each_observer([&](AppObserver& each) { each.after_setting(entry); });
    });
}

App::~App() {
    while (!observers_.empty()) observers_.pop_back();
}

bool App::register_plugin(const TypeInfo& plugin) {
    if (std::ranges::none_of(plugins_, [&](const TypeInfo* added) { return *added == plugin; })) {
        plugins_.push_back(&plugin);
        return true;
    }
    SHOAL_REQUIRE(plugin.size == 0, "the plugin ", plugin.name,
                  " was added twice; only one set of its options can hold");
    return false;
}

void App::register_input(const TypeInfo& type, Function<void(World&)> read) {
    SHOAL_REQUIRE(std::ranges::none_of(inputs_, [&](const TypeInfo* added) { return *added == type; }), "the input ",
                  type.name, " has a source already");
    inputs_.push_back(&type);
    input_sources_.push_back(std::move(read));
}

bool App::relies_on(const TypeInfo& type, const void* value) const {
    return type == type_info<Time> || type == type_info<Seed> ||
           std::ranges::any_of(inputs_, [&](const TypeInfo* input) { return *input == type; }) ||
           std::ranges::any_of(settings_.entries(),
                               [&](const Settings::Entry& each) { return each.lies_in(type, value); });
}

void App::set_time_scale(double scale) {
    SHOAL_REQUIRE(scale >= 0 && scale <= 1e6, "the time scale cannot be ", scale, "; it must be from 0 to 1000000");
    time_scale_ = scale;
}

void App::after_each_tick(Function<void(double)> observer) { observe<TickObserver>(std::move(observer)); }

void App::sync_with_world() {
    const DefaultFloatMode float_mode;
    restores_seen_ = world_.restore_count();
    const float dt = world_.singleton<const Time>().dt;
    if (dt == Time::dt_at(tick_rate_)) return;
    const Settings::Entry& setting = settings_.entries().front();
    const auto whole = static_cast<float>(std::round(1 / double{dt}));
    tick_rate_ = static_cast<float>(
        std::clamp(whole > 0 && dt == Time::dt_at(whole) ? whole : 1 / double{dt}, setting.min, setting.max));
}

void App::note_edit() {
    sync_with_world();
    each_observer([](AppObserver& each) { each.after_edit(); });
}

void App::note_external_edit() {
    each_observer([](AppObserver& each) { each.after_external_edit(); });
}

void App::note_any_restore() {
    if (was_restored()) note_edit();
}

void App::note_rewind() {
    sync_with_world();
    each_observer([](AppObserver& each) { each.after_rewind(); });
}

void App::tick() {
    const DefaultFloatMode float_mode;
    note_any_restore();
    each_observer([](AppObserver& each) { each.before_tick(); });
    bool supplied = false;
    each_observer([&](AppObserver& each) { supplied = supplied || each.supply_input(); });
    for (std::size_t i = 0; i < input_sources_.size() && !supplied; ++i) input_sources_[i](world_);
    each_observer([](AppObserver& each) { each.after_input(); });

    const Clock::time_point start = Clock::now();
    simulate();
    const std::chrono::duration<double> took = Clock::now() - start;
    each_observer([&](AppObserver& each) { each.after_tick(took.count()); });
    each_observer([](AppObserver& each) { each.between_ticks(); });
}

void App::resimulate_tick() {
    const DefaultFloatMode float_mode;
    simulate();
}

void App::roll_back(FunctionRef<void()> work) {
    const Activity activity(world_.jobs().timeline(), "rollback");
    note_any_restore();
    each_observer([](AppObserver& each) { each.before_rollback(); });
    {
        const detail::ScopeGuard finish([this, outer = std::exchange(rolling_back_, true)] { rolling_back_ = outer; });
        work();
    }
    sync_with_world();
    each_observer([](AppObserver& each) { each.after_rollback(); });
}

void App::simulate() {
    const Activity activity(world_.jobs().timeline(), "tick");
    schedule_.run(groups::simulation);
    ++world_.singleton<Time>().tick;
    sync_with_world();  // What a system restores is part of the tick.
    world_.collect_garbage();
}

void App::present() {
    const DefaultFloatMode float_mode;
    note_any_restore();
    each_observer([](AppObserver& each) { each.before_presentation(); });
    schedule_.run(groups::presentation);
    world_.collect_garbage();
}

void App::frame(double seconds) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(seconds >= 0 && std::isfinite(seconds), "a frame cannot take ", seconds, " seconds");
    const Activity activity(world_.jobs().timeline(), "frame");
    if (!paused_) accumulator_ += time_scale_ * seconds / world_.singleton<const Time>().dt;
    const double due = std::floor(accumulator_ + rounding_slack);
    accumulator_ = std::clamp(accumulator_ - due, 0.0, 1.0);
    auto& frame = world_.singleton<Frame>();
    // `max_ticks_per_frame` is for a machine that is too slow, so time spent waiting for the display earns ticks on top
    // of it.
    const double made_up = std::floor(std::min(frame.waited, longest_wait_made_up) / world_.singleton<const Time>().dt);
    const int ticks = static_cast<int>(std::min(due, max_ticks_per_frame_ + made_up));
    frame = {frame.index, seconds, ticks, static_cast<float>(accumulator_), 0, true};
    schedule_.run(groups::initialization);
    bool have_run = false;
    each_observer([&](AppObserver& each) { have_run = have_run || each.run_ticks(ticks); });
    const Quit& quit = world_.singleton<const Quit>();
    for (int i = 0; i < ticks && !have_run && !paused_ && time_scale_ > 0 && !quit.requested; ++i) tick();
    frame.lag = paused_ ? 0 : 1 - frame.overshoot;
    present();
    frame.lag = 0;
    frame.under_way = false;
    ++frame.index;
}

void App::run() {
    // The first frame gets a tick, since entities have no valid world matrices before one.
    double head_start = world_.singleton<const Time>().dt;
    Clock::time_point previous = Clock::now();
    const auto next_frame = [&] {
        if (world_.singleton<Quit>().requested) return false;
        const Clock::time_point now = Clock::now();
        frame(std::exchange(head_start, 0) + std::chrono::duration<double>(now - std::exchange(previous, now)).count());
        return true;
    };
    // In a browser the app is never destroyed, so its plugins must write their files when the loop ends.
    detail::platform::lend_loop_to_browser(next_frame, [this] {
        const Status closed = run_hooks().close();
        if (!closed) warn(closed.error().message);
        return closed ? 0 : 1;
    });
    while (next_frame()) std::this_thread::sleep_until(previous + shortest_frame);
    world_.singleton<Quit>().requested = false;
}

}  // namespace shoal
