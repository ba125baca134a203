#pragma once

#include <shoal/app/app.hpp>
#include <shoal/ecs/speculation.hpp>

#include "net/client/predicted_world.hpp"
#include "net/packets/input_codec.hpp"

namespace shoal::detail::net {

/// Client-side prediction and server reconciliation. Each complete state from the server is compared with what was
/// predicted for its tick. If any entity was mispredicted, all are rolled back to that state, and the ticks since are
/// resimulated as a Speculation. Of that, only the predicted entities' replicated fields are kept, and which exist.
///
/// Between ticks, the world holds the prediction plus an *error* that fades, so that no correction shows as a jump.
class Predictor {
public:
    Predictor(App& app, const CompiledProtocol& protocol, ReplicaTable& replicas);

    /// Removes the smoothing errors from the world, and reconciles it with any new state from the server.
    void before_tick(Tick tick);
    /// Records the input of the tick that is about to run, and gives it to the client's Peer.
    void use_input(TickInput input);
    /// Records the predicted state at `tick`, the next to run, and adds the smoothing errors for display.
    void after_tick(Tick tick);

    /// Forgets all inputs and predictions. Call it when the clock has been reset, since their ticks then mean nothing.
    void clear_history();

    /// The input with which a tick was run, or null if that tick was not run or is too long ago.
    const TickInput* input_of(Tick tick) const;

private:
    /// Sets an entity to its prediction without the error, and to the server's parent.
    void prepare(PredictedEntity& predicted);
    /// Whether the world must be reconciled with `state`. Counts a correction if that is for a misprediction.
    bool disagrees_with(const PredictedState& state);
    void reconcile(const PredictedState& state, Tick tick);
    void rewind(const PredictedState& state);
    /// Sets an entity's latest row to the server's, with the local references that were predicted for `tick`.
    void take_authoritative(PredictedEntity& predicted, Tick tick) const;
    void resimulate(Tick first, Tick tick);
    /// Starts to fade out the jump from the row `before` a correction to the entity's latest.
    void smooth(PredictedEntity& predicted, const Row& before) const;
    void set_peer_input(const Row& input);

    App& app_;
    World& world_;
    const CompiledProtocol& protocol_;
    ReplicaTable& replicas_;
    PredictedWorld predicted_;
    Speculation speculation_;

    /// The tick of the last state from the server that was compared with the predictions.
    Tick compared_tick_ = never;
    /// The recent inputs, in a ring indexed by tick.
    std::vector<TickInput> inputs_;
};

}  // namespace shoal::detail::net
