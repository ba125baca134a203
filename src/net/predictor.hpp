#pragma once

#include <shoal/app/app.hpp>
#include <shoal/ecs/speculation.hpp>

#include "net/datagrams.hpp"
#include "net/replicas.hpp"

namespace shoal::detail::net {

/// Runs a client's avatar ahead of the server. The same inputs give the same bits, so a prediction is either exactly
/// what the server says later, or wrong. Then the avatar goes back to the server's word, and the ticks since run again
/// as a Speculation, of which only the avatar's replicated fields are kept.
///
/// Between ticks, the world has the prediction plus an *error* that fades, so that no correction shows as a jump.
class Predictor {
public:
    Predictor(App& app, const Contract& contract, Replicas& replicas);

    /// Takes the error out, and corrects the avatar if there is news of it.
    void before_tick(Tick tick);
    /// Keeps the input of the tick that is about to run, and gives it to the Peer.
    void use_input(TickInput input);
    /// `tick` is the next.
    void after_tick(Tick tick);

    /// When the clock has been set: nothing that it remembers is of these ticks.
    void forget();

    /// Peers says the same, but only to a system that has declared it.
    bool resimulating() const { return resimulating_; }

    /// Null if it has not run that tick.
    const TickInput* input_of(Tick tick) const;

private:
    struct State {
        Tick tick = never;
        Row row;
    };

    void forget_predictions();
    void follow_avatar();
    void correct(const Sample& truth, Tick tick);
    void resimulate(Tick first, Tick tick);
    bool agrees(const Row& predicted, const Sample& truth) const;
    void add_error(const Row& before, const Row& after);
    void show_error();
    void give(const Row& input);
    void capture(Tick tick);
    void put(const Word* row, Word skipped = 0, const double* reals = nullptr);

    App& app_;
    World& world_;
    const Contract& contract_;
    Replicas& replicas_;
    Speculation speculation_;
    bool resimulating_ = false;

    NetId id_ = 0;
    Entity entity_;
    const Layout* layout_ = nullptr;
    /// Of the last sample that was compared.
    Tick checked_ = never;

    /// By tick, in rings.
    std::vector<TickInput> inputs_;
    std::vector<State> states_;
    /// The newest prediction. It is empty before the first.
    Row latest_;
    /// For each lane, or empty.
    std::vector<double> error_;
};

}  // namespace shoal::detail::net
