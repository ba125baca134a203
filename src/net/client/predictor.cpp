#include "net/client/predictor.hpp"

#include <shoal/core/detail/scope_guard.hpp>

#include <algorithm>
#include <utility>

#include "net/client/misprediction.hpp"

namespace shoal::detail::net {

Predictor::Predictor(App& app, const CompiledProtocol& protocol, ReplicaTable& replicas)
    : app_(app),
      world_(app.world()),
      protocol_(protocol),
      replicas_(replicas),
      predicted_(world_, protocol, replicas),
      speculation_(world_),
      inputs_(history_ticks) {}

void Predictor::clear_history() {
    for (TickInput& input : inputs_) input.tick = never;
    for (PredictedEntity& each : predicted_.all()) {
        each.history.clear();
        // The server will not run the input that made this spawn, so its next state is to refute it.
        if (!each.is_confirmed()) each.spawn.tick = -history_ticks;
    }
    compared_tick_ = never;
}

const TickInput* Predictor::input_of(Tick tick) const {
    return tick >= 0 && inputs_[tick % history_ticks].tick == tick ? &inputs_[tick % history_ticks] : nullptr;
}

void Predictor::before_tick(Tick tick) {
    predicted_.release_withdrawn();
    predicted_.restore_avatar();
    // A state for a later tick of this frame waits until that tick has been predicted.
    const PredictedState& state = replicas_.predicted_state();
    const bool is_due = state.tick > compared_tick_ && (state.tick <= tick || predicted_.all().empty());
    if (is_due) predicted_.adopt(state);
    for (PredictedEntity& each : predicted_.all()) prepare(each);
    if (is_due) {
        compared_tick_ = state.tick;
        if (disagrees_with(state)) reconcile(state, tick);
        predicted_.forget_refuted_spawns(state.tick);
    }
    world_.singleton<NetStats>().predicted = predicted_.count();
    for (Peer& peer : world_.singleton<Peers>().all) peer.avatar = predicted_.avatar();
}

// The parent is never predicted.
void Predictor::prepare(PredictedEntity& predicted) {
    const RowLayout& layout = predicted_.layout_of(predicted);
    Row& row = predicted.latest;
    const bool is_reparented = !row.empty() && predicted.is_confirmed() &&
                               layout.parent_in(row.data()) != layout.parent_in(predicted.authoritative.data());
    if (is_reparented) {
        row[0] ^= (row[0] ^ predicted.authoritative[0]) & layout.parent_bit();
        row[layout.parent_column()] = predicted.authoritative[layout.parent_column()];
    }
    if (is_reparented || predicted.smoothing.is_active()) predicted_.apply(predicted);
}

bool Predictor::disagrees_with(const PredictedState& state) {
    // The server sends 0 for an entity that it does not replicate, so it has no word on a local one.
    const auto is_same = [&](NetId predicted, NetId authoritative) {
        const Entity ours = is_local_id(predicted) ? Entity() : predicted_.entity_of(predicted);
        const Entity theirs = predicted_.entity_of(authoritative);
        return ours == theirs || (!world_.alive(ours) && !world_.alive(theirs));
    };
    bool is_wrong = false;
    bool is_outdated = false;
    for (PredictedEntity& each : predicted_.all()) {
        // A confirmed entity that the state lacks has been removed or withdrawn, and a later record will say which.
        if (each.is_confirmed() ? !state.find(each.id) : each.spawn.tick > state.tick) continue;
        const RowLayout& layout = predicted_.layout_of(each);
        const Row* const prediction = each.prediction_for(state.tick);
        if (prediction && is_mispredicted(layout, *prediction, each.authoritative)) {
            is_wrong = true;
            each.is_pinned = each.is_at_rest && layout.has_solver_memory();
        } else if (!prediction || references_differ(layout, *prediction, each.authoritative, is_same)) {
            is_outdated = true;
        }
    }
    if (is_wrong) ++world_.singleton<NetStats>().corrections;
    return is_wrong || is_outdated;
}

void Predictor::reconcile(const PredictedState& state, Tick tick) {
    std::vector<Row> before;
    for (const PredictedEntity& each : predicted_.all()) before.push_back(each.latest);
    rewind(state);
    const Tick first = std::clamp(state.tick, tick - history_ticks + 1, tick);
    if (first < tick) resimulate(first, tick);
    predicted_.apply_all();
    if (first == tick) predicted_.capture(tick);
    predicted_.publish_entities();
    for (std::size_t i = 0; i < before.size(); ++i) smooth(predicted_.all()[i], before[i]);
    world_.singleton<NetStats>().resimulated_ticks += tick - first;
}

void Predictor::rewind(const PredictedState& state) {
    for (PredictedEntity& each : predicted_.all()) {
        if (!each.is_confirmed()) {
            each.latest.clear();
            each.awaits_respawn = true;
        } else if (const PredictedRow* const right = state.find(each.id)) {
            take_authoritative(each, state.tick);
            each.invalid_parts = right->invalid_parts;
        } else if (const Row* const prediction = each.prediction_for(state.tick)) {
            each.latest = *prediction;
        }
    }
}

void Predictor::take_authoritative(PredictedEntity& predicted, Tick tick) const {
    const RowLayout& layout = predicted_.layout_of(predicted);
    const Row* const recorded = predicted.prediction_for(tick);
    const Row own = recorded ? *recorded : predicted.latest;
    predicted.latest = predicted.authoritative;
    for (std::size_t i = 1; i < own.size(); ++i) {
        if (layout.columns()[i].encoding == Column::Encoding::entity && predicted.latest[i] == 0 && is_local_id(own[i]))
            predicted.latest[i] = own[i];
    }
}

void Predictor::resimulate(Tick first, Tick tick) {
    // The hooks of components that have just arrived must run, which they would not in the speculation.
    for (PredictedEntity& each : predicted_.all()) {
        predicted_.apply(each);
        each.lasting_entity = each.entity;
    }
    world_.singleton<Peers>().resimulating = true;
    const ScopeGuard finish([&] {
        world_.singleton<Peers>().resimulating = false;
        for (PredictedEntity& each : predicted_.all()) each.entity = each.lasting_entity;
    });
    speculation_.run([&] {
        world_.singleton<Time>().tick = first;
        predicted_.apply_all();
        predicted_.capture(first);
        for (Peer& peer : world_.singleton<Peers>().all) peer.avatar = predicted_.avatar();
        const Row* input = &protocol_.default_input();
        for (Tick again = first; again < tick; ++again) {
            if (const TickInput* const made = input_of(again)) input = &made->row;
            set_peer_input(*input);
            app_.resimulate_tick();
            predicted_.capture(again + 1);
        }
    });
}

void Predictor::smooth(PredictedEntity& predicted, const Row& before) const {
    const double seconds = std::exchange(predicted.smoothing_seconds, ErrorSmoothing::correction_seconds);
    if (before.empty() || predicted.latest.empty()) {
        predicted.smoothing = {};
        return;
    }
    const RowLayout& layout = predicted_.layout_of(predicted);
    double shown[RowLayout::max_columns];
    double right[RowLayout::max_columns];
    layout.read_reals(before.data(), shown);
    predicted.smoothing.add_to(layout, shown);
    layout.read_reals(predicted.latest.data(), right);
    predicted.smoothing.start(layout, before[0] & predicted.latest[0], shown, right, seconds);
}

void Predictor::use_input(TickInput input) {
    set_peer_input(input.row);
    inputs_[input.tick % history_ticks] = std::move(input);
}

void Predictor::after_tick(Tick tick) {
    predicted_.capture(tick);
    for (PredictedEntity& each : predicted_.all()) {
        each.smoothing.fade(world_.singleton<const Time>().dt);
        if (!each.smoothing.is_active() || each.latest.empty()) continue;
        double shown[RowLayout::max_columns];
        predicted_.layout_of(each).read_reals(each.latest.data(), shown);
        each.smoothing.add_to(predicted_.layout_of(each), shown);
        predicted_.apply(each, shown);
    }
}

void Predictor::set_peer_input(const Row& input) {
    for (Peer& peer : world_.singleton<Peers>().all)
        protocol_.set_peer_input(peer, input, [&](NetId id) { return predicted_.entity_of(id); });
}

}  // namespace shoal::detail::net
