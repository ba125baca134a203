#include <shoal/app/rewinder.hpp>

#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/jobs/timeline.hpp>

#include <deque>
#include <map>

namespace shoal {
namespace {

/// The most snapshots in one ring, which bounds the work of keeping it however cheap the snapshots are.
constexpr std::size_t max_snapshots = 1200;

/// The time that resimulating spends on snapshots, as a share of the time that its ticks take.
constexpr double resimulation_cost = 0.1;

/// The assumed speed of copying memory. A copy-on-write snapshot is quick to take, but is charged for the copy that the
/// next writer pays for.
constexpr double copied_bytes_per_second = 1e10;

double seconds_of(FunctionRef<void()> work) {
    const std::int64_t start = Timeline::now();
    work();
    return static_cast<double>(Timeline::now() - start) * 1e-9;
}

/// The settings whose variables lie in no singleton.
std::vector<Assignment> settings_outside_world(const App& app) {
    std::vector<Assignment> values;
    const std::vector<untyped::Singleton> singletons = untyped::singletons(app.world());
    for (const Settings::Entry& setting : app.settings().entries()) {
        const auto holds_setting = [&](const untyped::Singleton& singleton) {
            return setting.lies_in(*singleton.type, singleton.value);
        };
        if (!setting.at_start_only && std::ranges::none_of(singletons, holds_setting))
            values.push_back({setting.name, setting.value()});
    }
    return values;
}

}  // namespace

/// The inputs and the settings outside the world, which snapshots do not hold, from the oldest snapshot on.
struct Rewinder::Log {
    struct Input {
        std::uint64_t tick;
        ValueArray value;
    };

    std::deque<Input> inputs;
    /// The values of the settings outside the world, keyed by the tick from which they hold.
    std::map<std::uint64_t, std::vector<Assignment>> settings;
};

Rewinder::Rewinder(App& app, const RewindOptions& options)
    : app_(app),
      time_(app.world().singleton<const Time>()),
      options_(options),
      history_(app.world(), {.max_snapshots = max_snapshots, .max_bytes = options.max_bytes / 4 * 3}),
      resimulated_(app.world(), {.max_snapshots = max_snapshots, .max_bytes = options.max_bytes / 4}),
      log_(std::make_unique<Log>()) {
    SHOAL_REQUIRE(options.seconds >= 0 && options.cost > 0,
                  "RewindOptions needs seconds of 0 or more, and a cost over 0");
}

Rewinder::~Rewinder() = default;

bool Rewinder::is_edited() const { return edited_ || app_.was_restored() || position_ != time_.tick; }

std::uint64_t Rewinder::oldest() const {
    return history_.ticks().empty() || position_ != time_.tick ? time_.tick : history_.ticks().front();
}

std::uint64_t Rewinder::newest() const { return is_edited() ? time_.tick : newest_; }

void Rewinder::before_tick() {
    if (is_edited() || time_.tick < newest_) branch();
}

void Rewinder::branch() {
    const bool edited = is_edited();
    // If the tick count has jumped, as by loading a save, no earlier snapshot leads to the present state.
    position_ == time_.tick ? history_.forget_after(time_.tick) : history_.clear();
    resimulated_.clear();
    while (!log_->inputs.empty() && log_->inputs.back().tick >= time_.tick) log_->inputs.pop_back();
    position_ = newest_ = time_.tick;
    log_->settings.erase(log_->settings.upper_bound(time_.tick), log_->settings.end());
    edited_ = false;
    if (!edited) return;
    log_->settings[time_.tick] = settings_outside_world(app_);
    take_snapshot();
    if (!status_) history_.clear();
}

void Rewinder::after_input() {
    if (history_.ticks().empty()) return;
    for (const TypeInfo* type : app_.inputs()) {
        log_->inputs.push_back({time_.tick, {*type, untyped::singleton(app_.world(), *type), 1}});
    }
}

void Rewinder::after_tick(double seconds) {
    newest_ = ++position_;
    if (is_edited()) return;
    snapshot_budget_ += seconds * options_.cost;
    if (snapshot_budget_ >= 0) take_snapshot();
}

void Rewinder::take_snapshot() {
    std::size_t added = 0;
    const double seconds = seconds_of([&] {
        const Activity activity(app_.world().jobs().timeline(), "rewind.snapshot");
        const std::size_t before = history_.bytes();
        status_ = history_.record(time_.tick);
        added = std::max(history_.bytes(), before) - before;
        const double wanted = std::min(options_.seconds / time_.dt, static_cast<double>(time_.tick));
        if (const auto first = history_.latest_until(time_.tick - static_cast<std::uint64_t>(wanted))) {
            history_.forget_before(*first);
        }
        while (!log_->inputs.empty() && log_->inputs.front().tick < oldest()) log_->inputs.pop_front();
        log_->settings.erase(log_->settings.begin(), std::prev(log_->settings.upper_bound(oldest())));
    });
    snapshot_budget_ = -std::max(seconds, static_cast<double>(added) / copied_bytes_per_second);
}

void Rewinder::go_to(std::uint64_t tick) {
    app_.note_any_restore();
    if (is_edited()) branch();
    tick = std::clamp(tick, oldest(), newest_);
    if (tick == time_.tick) return;

    const std::uint64_t kept = history_.latest_until(tick).value_or(0);
    const std::uint64_t nearest = std::max(kept, resimulated_.latest_until(tick).value_or(0));
    if (tick < time_.tick || nearest > time_.tick) (nearest == kept ? history_ : resimulated_).restore(nearest);
    // These settings were valid together once, so no rule should refuse them.
    static_cast<void>(app_.settings().set(std::prev(log_->settings.upper_bound(tick))->second));
    simulate_until(tick);
    serialization::skip_presentation_events(app_.world());
    app_.note_rewind();
    position_ = time_.tick;
    edited_ = false;
}

void Rewinder::simulate_until(std::uint64_t tick) {
    World& world = app_.world();
    double budget = 0;
    for (std::uint64_t next = time_.tick; next < tick; ++next) {
        for (const Log::Input& input : std::ranges::equal_range(log_->inputs, next, {}, &Log::Input::tick)) {
            const ValueArray copy = input.value.clone();
            untyped::set_singleton(world, copy.type(), copy.at(0));
        }
        budget += resimulation_cost * seconds_of([&] { app_.resimulate_tick(); });
        // A snapshot that fails here only makes the next `go_to` slower.
        if (budget >= 0) budget = -seconds_of([&] { static_cast<void>(resimulated_.record(time_.tick)); });
    }
}

}  // namespace shoal
