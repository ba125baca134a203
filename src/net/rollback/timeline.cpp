#include "net/rollback/timeline.hpp"

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/jobs/timeline.hpp>
#include <shoal/net/stats.hpp>

namespace shoal::detail::net {

// The window bounds the number of snapshots, and none of them may be forgotten.
RollbackTimeline::RollbackTimeline(App& app, InputAdapter& inputs, OnConfirm on_confirm)
    : app_(app),
      world_(app.world()),
      inputs_(inputs),
      on_confirm_(std::move(on_confirm)),
      snapshots_(world_, {.max_snapshots = SIZE_MAX, .max_bytes = SIZE_MAX}),
      journal_(world_),
      own_inputs_(history_ticks) {}

void RollbackTimeline::restart(Tick tick, InputFrame previous) {
    journal_.take_back(confirmed_);
    snapshots_.clear();
    predictions_.clear();
    confirmed_ = tick;
    last_confirmed_ = std::move(previous);
    has_desynced_ = false;
}

void RollbackTimeline::abandon() {
    journal_.take_back(confirmed_);
    journal_.publish(tick() + EventJournal::slack_ticks + 1, confirmed_);
    heard_until_ = 0;
}

void RollbackTimeline::set_own_input(int player, Tick tick, Row input) {
    own_player_ = player;
    own_inputs_[tick % history_ticks] = {tick, std::move(input)};
}

void RollbackTimeline::forget_own_inputs() { std::ranges::fill(own_inputs_, OwnInput()); }

const Row* RollbackTimeline::own_input(Tick tick) const {
    return tick >= 0 && own_inputs_[tick % history_ticks].tick == tick ? &own_inputs_[tick % history_ticks].row
                                                                       : nullptr;
}

Status RollbackTimeline::advance(std::deque<InputFrame>& frames, Tick target, int max_ticks) {
    confirm_right_predictions(frames);
    Status status = has_desynced_ || predictions_.empty() || frames.empty() ? Status() : correct_misprediction(frames);
    const Quit& quit = world_.singleton<const Quit>();
    for (; status && !has_desynced_ && tick() < target && max_ticks > 0 && !quit.requested; --max_ticks)
        status = run_tick(frames, true);
    // The newest snapshot stays even if its tick is final, so that the next can share with it what has not changed.
    if (const std::optional<std::uint64_t> needed = snapshots_.latest_until(confirmed_))
        snapshots_.forget_before(*needed);
    return status;
}

bool RollbackTimeline::confirm(std::deque<InputFrame>& frames, std::uint32_t hash) {
    last_confirmed_ = std::move(frames.front());
    frames.pop_front();
    on_confirm_(confirmed_++, hash, last_confirmed_);
    heard_until_ = std::max(heard_until_, confirmed_);
    has_desynced_ = last_confirmed_.hash.value_or(hash) != hash;
    return !has_desynced_;
}

void RollbackTimeline::confirm_right_predictions(std::deque<InputFrame>& frames) {
    while (!has_desynced_ && !predictions_.empty() && !frames.empty() &&
           predictions_.front().inputs == frames.front().inputs) {
        const std::uint32_t hash = predictions_.front().hash;
        if (predictions_.front().quits) world_.singleton<Quit>().requested = true;
        predictions_.pop_front();
        if (confirm(frames, hash) || predictions_.empty()) continue;
        predictions_.clear();
        app_.roll_back([&] { snapshots_.restore(confirmed_); });
    }
}

Status RollbackTimeline::correct_misprediction(std::deque<InputFrame>& frames) {
    const Tick present = tick();
    auto& stats = world_.singleton<NetStats>();
    ++stats.corrections;
    stats.resimulated_ticks += predictions_.size();
    predictions_.clear();
    journal_.take_back(confirmed_);
    Status status;
    app_.roll_back([&] {
        snapshots_.restore(confirmed_);
        while (status && !has_desynced_ && tick() < present) status = run_tick(frames, false);
    });
    return status;
}

Status RollbackTimeline::run_tick(std::deque<InputFrame>& frames, bool is_new) {
    const Tick number = tick();
    const bool is_known = predictions_.empty() && !frames.empty();
    InputFrame guess;
    if (!is_known) {
        const Activity activity(world_.jobs().timeline(), "rollback.snapshot");
        if (Status recorded = snapshots_.record(number); !recorded) return recorded;
        guess.inputs = predictions_.empty() ? last_confirmed_.inputs : predictions_.back().inputs;
        if (const Row* const own = own_input(number)) guess.inputs[own_player_] = *own;
    }
    bool& quits = world_.singleton<Quit>().requested;
    const bool quit_before = quits;
    inputs_.apply(is_known ? frames.front() : guess);
    {
        is_ticking_ = true;
        journal_.begin_tick(number);
        const ScopeGuard finish([&] {
            journal_.end_tick();
            is_ticking_ = false;
        });
        is_new ? app_.tick() : app_.resimulate_tick();
    }
    const Activity activity(world_.jobs().timeline(), "rollback.hash");
    const std::uint32_t hash = short_hash(world_);
    if (number < heard_until_) journal_.discard();
    if (is_known) {
        confirm(frames, hash);
    } else {
        predictions_.push_back({std::move(guess.inputs), hash, std::exchange(quits, quit_before)});
    }
    return {};
}

void RollbackTimeline::publish_events(bool is_watched) {
    if (!is_watched) journal_.discard();
    journal_.publish(tick(), confirmed_);
}

}  // namespace shoal::detail::net
