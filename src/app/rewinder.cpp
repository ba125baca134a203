#include <shoal/app/rewinder.hpp>

#include <shoal/jobs/timeline.hpp>

#include <deque>

#include "ecs/value_array.hpp"

namespace shoal {
namespace {

/// A bound on the work of keeping a ring, however cheap its snapshots are.
constexpr std::size_t max_snapshots = 1200;

/// What simulating again spends on snapshots, as `RewindOptions::cost` does.
constexpr double detour_cost = 0.1;

double seconds_of(FunctionRef<void()> work) {
    const std::int64_t start = Timeline::now();
    work();
    return static_cast<double>(Timeline::now() - start) * 1e-9;
}

}  // namespace

/// The input singletons of each tick since the oldest snapshot.
struct Rewinder::Inputs {
    struct Entry {
        std::uint64_t tick;
        detail::ValueArray value;
    };

    std::deque<Entry> entries;
};

Rewinder::Rewinder(App& app, const RewindOptions& options)
    : app_(app),
      time_(app.world().singleton<const Time>()),
      options_(options),
      history_(app.world(), {.max_snapshots = max_snapshots, .max_bytes = options.max_bytes / 4 * 3}),
      detour_(app.world(), {.max_snapshots = max_snapshots, .max_bytes = options.max_bytes / 4}),
      inputs_(std::make_unique<Inputs>()) {
    SHOAL_REQUIRE(options.seconds >= 0 && options.cost > 0,
                  "RewindOptions needs seconds of 0 or more, and a cost over 0");
}

Rewinder::~Rewinder() = default;

bool Rewinder::is_edited() const {
    return edited_ || settings_revision_ != app_.settings().revision() || position_ != time_.tick;
}

std::uint64_t Rewinder::oldest() const {
    return history_.ticks().empty() || position_ != time_.tick ? time_.tick : history_.ticks().front();
}

std::uint64_t Rewinder::newest() const { return is_edited() ? time_.tick : newest_; }

void Rewinder::before_tick() {
    if (is_edited() || time_.tick < newest_) branch();
}

void Rewinder::branch() {
    const bool edited = is_edited();
    // Where the count of ticks has jumped, as by loading a save, nothing leads here from before.
    position_ == time_.tick ? history_.forget_after(time_.tick) : history_.clear();
    detour_.clear();
    while (!inputs_->entries.empty() && inputs_->entries.back().tick >= time_.tick) inputs_->entries.pop_back();
    position_ = newest_ = time_.tick;
    settings_revision_ = app_.settings().revision();
    edited_ = false;
    if (!edited) return;
    take_snapshot();
    if (!status_) history_.clear();
}

void Rewinder::after_input() {
    if (history_.ticks().empty()) return;
    for (const TypeInfo* type : app_.inputs()) {
        inputs_->entries.push_back({time_.tick, {*type, detail::Inside::singletons(app_.world()).find(*type), 1}});
    }
}

void Rewinder::after_tick(double seconds) {
    newest_ = ++position_;
    if (is_edited()) return;
    allowance_ += seconds * options_.cost;
    if (allowance_ >= 0) take_snapshot();
}

void Rewinder::take_snapshot() {
    allowance_ = -seconds_of([&] {
        const Activity activity(app_.world().jobs().timeline(), "rewind.snapshot");
        status_ = history_.record(time_.tick);
        const double wanted = std::min(options_.seconds / time_.dt, static_cast<double>(time_.tick));
        if (const auto first = history_.latest_until(time_.tick - static_cast<std::uint64_t>(wanted))) {
            history_.forget_before(*first);
        }
        while (!inputs_->entries.empty() && inputs_->entries.front().tick < oldest()) inputs_->entries.pop_front();
    });
}

void Rewinder::go_to(std::uint64_t tick) {
    if (is_edited()) branch();
    tick = std::clamp(tick, oldest(), newest_);
    if (tick == time_.tick) return;

    const std::uint64_t kept = history_.latest_until(tick).value_or(0);
    const std::uint64_t nearest = std::max(kept, detour_.latest_until(tick).value_or(0));
    if (tick < time_.tick || nearest > time_.tick) (nearest == kept ? history_ : detour_).restore(nearest);
    simulate_until(tick);
    app_.note_edit();
    position_ = time_.tick;
    edited_ = false;
}

void Rewinder::simulate_until(std::uint64_t tick) {
    World& world = app_.world();
    double allowance = 0;
    for (std::uint64_t next = time_.tick; next < tick; ++next) {
        for (const Inputs::Entry& input : std::ranges::equal_range(inputs_->entries, next, {}, &Inputs::Entry::tick)) {
            const detail::ValueArray copy = input.value.clone();
            detail::Inside::singletons(world).set(copy.type(), copy.at(0));
        }
        allowance += detour_cost * seconds_of([&] { app_.simulate(); });
        // One that fails costs only speed.
        if (allowance >= 0) allowance = -seconds_of([&] { static_cast<void>(detour_.record(time_.tick)); });
    }
}

}  // namespace shoal
