#include <shoal/app/app.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

namespace shoal {
namespace {

using Clock = std::chrono::steady_clock;

/// The shortest frame of `run`. It keeps a loop that no display paces from spinning a core.
constexpr std::chrono::microseconds shortest_frame{4000};

/// Frame times that add up to a whole tick on paper must not miss it by a rounding error.
constexpr double rounding_slack = 1e-6;

std::unique_ptr<JobSystem> own_jobs_for(const AppOptions& options) {
    return options.jobs ? nullptr : std::make_unique<JobSystem>(JobOptions{.threads = options.threads});
}

}  // namespace

App::App(const AppOptions& options)
    : own_jobs_(own_jobs_for(options)),
      world_(options.jobs ? *options.jobs : *own_jobs_),
      schedule_(world_),
      tick_seconds_(1 / options.tick_rate),
      max_ticks_per_frame_(options.max_ticks_per_frame) {
    SHOAL_REQUIRE(options.tick_rate >= 0.001 && options.tick_rate <= 1e6, "AppOptions::tick_rate is ",
                  options.tick_rate, "; it must be from 0.001 to 1000000");
    SHOAL_REQUIRE(options.max_ticks_per_frame >= 1, "AppOptions::max_ticks_per_frame is ", options.max_ticks_per_frame,
                  "; it must be at least 1");
    world_.set_singleton(Time{.dt = static_cast<float>(tick_seconds_)});
    world_.set_singleton(Frame{});
    world_.set_singleton(Quit{});
}

App::~App() = default;

bool App::note_plugin(const TypeInfo& plugin) {
    if (std::ranges::none_of(plugins_, [&](const TypeInfo* added) { return *added == plugin; })) {
        plugins_.push_back(&plugin);
        return true;
    }
    SHOAL_REQUIRE(plugin.size == 0, "the plugin ", plugin.name,
                  " was added twice; only one set of its options can hold");
    return false;
}

void App::tick() {
    const Clock::time_point start = Clock::now();
    schedule_.run(groups::simulation);
    ++world_.singleton<Time>().tick;
    const std::chrono::duration<double> took = Clock::now() - start;
    for (Function<void(double)>& observer : tick_observers_) observer(took.count());
}

void App::frame(double seconds) {
    SHOAL_REQUIRE(seconds >= 0 && std::isfinite(seconds), "a frame cannot take ", seconds, " seconds");
    backlog_ += seconds / tick_seconds_;
    const double due = std::floor(backlog_ + rounding_slack);
    backlog_ = std::clamp(backlog_ - due, 0.0, 1.0);
    const int ticks = static_cast<int>(std::min<double>(due, max_ticks_per_frame_));

    auto& frame = world_.singleton<Frame>();
    frame = {frame.index, seconds, ticks, static_cast<float>(backlog_)};
    schedule_.run(groups::initialization);
    for (int i = 0; i < ticks && !world_.singleton<Quit>().requested; ++i) tick();
    schedule_.run(groups::presentation);
    ++frame.index;
}

void App::run() {
    for (Clock::time_point previous = Clock::now(); !world_.singleton<Quit>().requested;) {
        const Clock::time_point now = Clock::now();
        frame(std::chrono::duration<double>(now - std::exchange(previous, now)).count());
        std::this_thread::sleep_until(now + shortest_frame);
    }
    world_.singleton<Quit>().requested = false;
}

}  // namespace shoal
