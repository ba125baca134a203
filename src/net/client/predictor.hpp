#pragma once

#include <shoal/app/app.hpp>
#include <shoal/ecs/speculation.hpp>

#include "net/client/replica_table.hpp"
#include "net/packets/input_codec.hpp"

namespace shoal::detail::net {

/// Client-side prediction and server reconciliation of the avatar. The same inputs give the same bits, so a prediction
/// either equals the server's later state exactly, or is wrong. If it is wrong, the avatar is rolled back to the
/// server's state and the ticks since are resimulated as a Speculation, of which only the avatar's replicated fields
/// are kept.
///
/// Between ticks, the world holds the prediction plus an *error* that fades, so that no correction shows as a jump.
class Predictor {
public:
    Predictor(App& app, const CompiledProtocol& protocol, ReplicaTable& replicas);

    /// Removes the visual smoothing offset from the avatar, and reconciles the avatar with any new state from the
    /// server.
    void before_tick(Tick tick);
    /// Records the input of the tick that is about to run, and gives it to the client's Peer.
    void use_input(TickInput input);
    /// Records the avatar's predicted state at `tick`, the next to run, and adds the smoothing error for display.
    void after_tick(Tick tick);

    /// Forgets all inputs and predictions. Call it when the clock has been reset, since their ticks then mean nothing.
    void clear_history();

    /// The input with which a tick was run, or null if that tick was not run or is too long ago.
    const TickInput* input_of(Tick tick) const;

private:
    struct State {
        Tick tick = never;
        Row row;
    };

    void forget_predictions();
    void track_avatar();
    void reconcile(const Sample& authoritative, Tick tick);
    void resimulate(Tick first, Tick tick);
    bool matches(const Row& predicted, const Sample& authoritative) const;
    /// Adds the jump from the row `before` a correction to the row `after` it to the smoothing error.
    void add_error(const Row& before, const Row& after);
    void show_error();
    void set_peer_input(const Row& input);
    /// Reads the avatar's row from the world into `latest_`, and records it as the prediction for `tick`.
    void capture(Tick tick);
    void apply(const Word* row, Word skipped = 0, const double* reals = nullptr);

    App& app_;
    World& world_;
    const CompiledProtocol& protocol_;
    ReplicaTable& replicas_;
    Speculation speculation_;

    /// The avatar's network id, entity and exact layout. The layout is null while there is no avatar.
    NetId id_ = 0;
    Entity entity_;
    const RowLayout* layout_ = nullptr;
    /// The tick of the last sample from the server that was compared with a prediction.
    Tick compared_tick_ = never;

    /// The recent inputs and predicted states, in rings indexed by tick.
    std::vector<TickInput> inputs_;
    std::vector<State> states_;
    /// The avatar's newest predicted row. It is empty before the first prediction.
    Row latest_;
    /// The smoothing error of each column: the value shown minus the value predicted. Empty when all are zero.
    std::vector<double> error_;
};

}  // namespace shoal::detail::net
