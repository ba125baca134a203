#pragma once

#include <shoal/ecs/event_journal.hpp>
#include <shoal/ecs/snapshot.hpp>

#include <deque>

#include "net/packets/limits.hpp"
#include "net/rollback/input_frame.hpp"

namespace shoal::detail::net {

/// The heart of rollback, with no network in it. It runs an app's ticks with the confirmed frames where it has them,
/// and beyond those with a guess: that every other player goes on as before. When a frame belies the guess, it restores
/// the snapshot of that tick and resimulates up to the present.
///
///     confirmed()                    tick()
///     ... final | predicted, each with its snapshot | not run yet
class RollbackTimeline {
public:
    /// Called with the hash of each tick that becomes final, and the frame with which it ran.
    using OnConfirm = Function<void(Tick tick, std::uint32_t hash, const InputFrame& frame)>;

    RollbackTimeline(App& app, InputAdapter& inputs, OnConfirm on_confirm);

    /// Starts anew, with the world at the start of `tick`. `previous` is the frame before it.
    void restart(Tick tick, InputFrame previous);

    /// Cancels the predicted events, since no frame will come to confirm them. The next `restart` may be in any
    /// session.
    void abandon();

    /// The tick that runs next, and the first that is not final.
    Tick tick() const { return confirmed_ + std::ssize(predictions_); }
    Tick confirmed() const { return confirmed_; }
    /// Whether the world's hash differed from the server's. It then stays at the start of `confirmed()`, which is the
    /// first state that differs, until `restart`.
    bool has_desynced() const { return has_desynced_; }
    /// Whether one of its ticks is running.
    bool is_ticking() const { return is_ticking_; }

    /// Notes the local player's input for a tick, which needs no guess.
    void set_own_input(int player, Tick tick, Row input);
    void forget_own_inputs();
    /// Null if none was noted for that tick, or that is too long ago.
    const Row* own_input(Tick tick) const;

    /// Takes confirmed frames off the front of `frames`, whose first must be that of `confirmed()`, and rolls back if
    /// it must. Then runs up to `max_ticks` new ticks before `target`. The error says why no snapshot could be taken.
    Status advance(std::deque<InputFrame>& frames, Tick target, int max_ticks);

    /// Tells presentation of the events so far, or with `is_watched` false, drops them.
    void publish_events(bool is_watched);

private:
    struct OwnInput {
        Tick tick = never;
        Row row;
    };

    struct Prediction {
        std::vector<Row> inputs;
        std::uint32_t hash;
        /// Whether the tick has requested Quit, which no snapshot takes back, and so must wait to be confirmed.
        bool quits;
    };

    /// Confirms the oldest tick that is not final. Returns false on a desync.
    bool confirm(std::deque<InputFrame>& frames, std::uint32_t hash);
    void confirm_right_predictions(std::deque<InputFrame>& frames);
    Status correct_misprediction(std::deque<InputFrame>& frames);
    Status run_tick(std::deque<InputFrame>& frames, bool is_new);

    App& app_;
    World& world_;
    InputAdapter& inputs_;
    OnConfirm on_confirm_;
    History snapshots_;
    EventJournal journal_;
    Tick confirmed_ = 0;
    InputFrame last_confirmed_;
    /// For each tick from `confirmed_` on that has run.
    std::deque<Prediction> predictions_;
    /// Presentation has heard the events of the ticks before this one for good, though a save may be older.
    Tick heard_until_ = 0;
    int own_player_ = 0;
    /// A ring indexed by tick.
    std::vector<OwnInput> own_inputs_;
    bool has_desynced_ = false;
    bool is_ticking_ = false;
};

}  // namespace shoal::detail::net
