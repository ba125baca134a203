#include "net/rollback/save_source.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/jobs/timeline.hpp>
#include <shoal/net/rollback.hpp>
#include <shoal/scene/replay.hpp>

namespace shoal::detail::net {
namespace {

constexpr Tick ticks_per_keyframe = 16;
constexpr HistoryOptions keyframe_limits{.max_snapshots = history_ticks / ticks_per_keyframe, .max_bytes = 256 << 20};
/// For how many seconds of ticks a save is shared. A client must run all those to catch up.
constexpr double shared_save_seconds = 1;

}  // namespace

SaveSource::SaveSource(App& app, InputAdapter& inputs, const FrameLog& log)
    : app_(app), inputs_(inputs), log_(log), keyframes_(app.world(), keyframe_limits) {}

void SaveSource::before_tick() {
    if (!keyframes_.ticks().empty() && log_.end_tick() % ticks_per_keyframe != 0) return;
    // A keyframe that fails only leaves a desync without its details.
    static_cast<void>(keyframes_.record(log_.end_tick()));
    // A type may first appear in mid-game, and would otherwise come to light only when somebody joins.
    const Status saveable = has_warned_ ? Status() : check_saveable(app_.world());
    if (!saveable) warn("nobody can join or be mended while " + saveable.error().message);
    has_warned_ = has_warned_ || !saveable;
}

void SaveSource::forget_past() {
    keyframes_.clear();
    recent_.reset();
}

void SaveSource::expire() {
    const double dt = app_.world().singleton<const Time>().dt;
    if (recent_ && static_cast<double>(log_.end_tick() - recent_->offer.tick) * dt > shared_save_seconds)
        recent_.reset();
}

Result<std::shared_ptr<const Transfer>> SaveSource::recent() {
    if (recent_) return recent_;
    Result<std::shared_ptr<const Transfer>> made = save(log_.end_tick(), {});
    if (made) recent_ = *made;
    return made;
}

std::shared_ptr<const Transfer> SaveSource::past(Tick tick, bool is_for_player, double now) {
    if (!is_for_player && past_limit_.available(now) < 3) return nullptr;
    const Tick present = log_.end_tick();
    if (tick < 1 || !log_.reaches(tick) || !past_limit_.take(1, now) || !keyframes_.record(present)) return nullptr;
    const std::optional<std::uint64_t> keyframe = keyframes_.latest_until(tick - 1);
    if (!keyframe || !log_.reaches(static_cast<Tick>(*keyframe))) return nullptr;

    std::shared_ptr<const Transfer> transfer;
    app_.roll_back([&] {
        keyframes_.restore(*keyframe);
        const auto& options = app_.world().singleton<const RollbackOptions>();
        auto next = static_cast<Tick>(*keyframe);
        const Result<std::string> replay =
            Recorder::record_resimulation(app_, tick - next, [&] { inputs_.apply(log_.frame(next++)); },
                                          {.label = options.game, .include_world = true, .version = options.version});
        // With state outside the world, the server may not arrive where it was.
        if (replay && short_hash(app_.world()) == log_.frame(tick - 1).hash) {
            if (const auto saved = save(tick, *replay)) transfer = *saved;
        }
        keyframes_.restore(present);
    });
    return transfer;
}

Result<std::shared_ptr<const Transfer>> SaveSource::save(Tick tick, std::string_view replay) {
    World& world = app_.world();
    const Activity activity(world.jobs().timeline(), "rollback.save");
    const auto& options = world.singleton<const RollbackOptions>();
    Result<std::string> bytes = save_to_memory(world, options.game, {.self_contained = true});
    if (!bytes) return bytes.error();
    Offer offer{.tick = tick,
                .hash = short_hash(world),
                .offset = log_.offset_of(tick),
                .previous = log_.frame(tick - 1),
                .save_bytes = bytes->size(),
                .replay_bytes = replay.size(),
                .input_delay = options.input_delay,
                .window = options.window,
                .relay = options.relay};
    return std::make_shared<const Transfer>(Transfer{std::move(offer), std::move(bytes->append(replay))});
}

}  // namespace shoal::detail::net
