#include "net/client/predictor.hpp"

#include <shoal/core/detail/scope_guard.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "net/client/interpolation.hpp"
#include "net/protocol/row_access.hpp"

namespace shoal::detail::net {
namespace {

/// The time constant with which the visible error of a correction fades.
constexpr double error_smoothing_seconds = 0.12;
constexpr double negligible_error = 1e-5;

}  // namespace

Predictor::Predictor(App& app, const CompiledProtocol& protocol, ReplicaTable& replicas)
    : app_(app),
      world_(app.world()),
      protocol_(protocol),
      replicas_(replicas),
      speculation_(world_),
      inputs_(history_ticks),
      states_(history_ticks) {}

void Predictor::clear_history() {
    for (TickInput& input : inputs_) input.tick = never;
    forget_predictions();
}

void Predictor::forget_predictions() {
    for (State& state : states_) state.tick = never;
    compared_tick_ = never;
}

const TickInput* Predictor::input_of(Tick tick) const {
    return tick >= 0 && inputs_[tick % history_ticks].tick == tick ? &inputs_[tick % history_ticks] : nullptr;
}

void Predictor::track_avatar() {
    Replica* const avatar = replicas_.avatar();
    if (avatar ? avatar->id == id_ && avatar->entity == entity_ && world_.alive(entity_) : !layout_) return;
    if (avatar && !world_.alive(avatar->entity)) replicas_.set_entity(*avatar, world_.spawn());
    id_ = avatar ? avatar->id : 0;
    entity_ = avatar ? avatar->entity : Entity();
    layout_ = avatar ? &protocol_.layouts()[avatar->layout] : nullptr;
    forget_predictions();
    latest_.clear();
    error_.clear();
}

void Predictor::before_tick(Tick tick) {
    track_avatar();
    for (Peer& peer : world_.singleton<Peers>().all) peer.avatar = entity_;
    if (!layout_) return;
    const Sample& authoritative = replicas_.avatar()->history.back();

    // References and the parent are never predicted: whether they resolve on the client depends on what else has
    // arrived.
    bool differs = !error_.empty();
    if (!latest_.empty() && ((latest_[0] ^ authoritative.words[0]) & layout_->parent_bit()) != 0) {
        latest_[0] ^= layout_->parent_bit();
        differs = true;
    }
    for (std::size_t i = 0; i < latest_.size(); ++i) {
        if (layout_->columns()[i].encoding == Column::Encoding::entity)
            differs = std::exchange(latest_[i], authoritative.words[i]) != authoritative.words[i] || differs;
    }
    if (differs) apply(latest_.data());

    // A sample for a later tick of this frame waits until that tick has been predicted.
    if (authoritative.tick <= compared_tick_ || (authoritative.tick > tick && !latest_.empty())) return;
    compared_tick_ = authoritative.tick;
    const State& predicted = states_[authoritative.tick % history_ticks];
    if (predicted.tick == authoritative.tick && matches(predicted.row, authoritative)) return;
    if (predicted.tick == authoritative.tick) ++world_.singleton<NetStats>().corrections;
    reconcile(authoritative, tick);
}

bool Predictor::matches(const Row& predicted, const Sample& authoritative) const {
    for (std::size_t i = 1; i < predicted.size(); ++i) {
        if (predicted[i] != authoritative.words[i] && layout_->columns()[i].encoding != Column::Encoding::entity)
            return false;
    }
    return ((predicted[0] ^ authoritative.words[0]) & ~(RowLayout::moving | layout_->parent_bit())) == 0;
}

void Predictor::reconcile(const Sample& authoritative, Tick tick) {
    const Row before = latest_;
    const Tick first = std::clamp(authoritative.tick, tick - history_ticks + 1, tick);
    apply(authoritative.words.data(), authoritative.invalid_parts);
    capture(first);
    if (first < tick) {
        speculation_.run([&] { resimulate(first, tick); });
        apply(latest_.data());
    }
    world_.singleton<NetStats>().resimulated_ticks += tick - first;
    if (!before.empty()) add_error(before, latest_);
}

void Predictor::resimulate(Tick first, Tick tick) {
    world_.singleton<Time>().tick = first;
    world_.singleton<Peers>().resimulating = true;
    const ScopeGuard finish([&] { world_.singleton<Peers>().resimulating = false; });
    const Row* input = &protocol_.default_input();
    for (Tick again = first; again < tick; ++again) {
        if (const TickInput* const made = input_of(again)) input = &made->row;
        set_peer_input(*input);
        app_.resimulate_tick();
        if (!world_.alive(entity_)) return;
        capture(again + 1);
    }
}

void Predictor::add_error(const Row& before, const Row& after) {
    error_.resize(after.size());
    for (const FieldGroup& group : layout_->groups().subspan(1)) {
        const Column& column = layout_->columns()[group.first];
        if (!column.interpolates()) continue;
        double* const error = &error_[group.first];
        double shown[RowLayout::max_columns];
        double right[RowLayout::max_columns];
        for (std::size_t i = 0; i < group.count; ++i) {
            shown[i] = column.real(before[group.first + i]) + error[i];
            right[i] = column.real(after[group.first + i]);
        }
        if (group.is_rotation) align_rotation(shown, right);
        bool is_smooth = (before[0] & after[0] & RowLayout::present(group.part)) != 0;
        for (std::size_t i = 0; i < group.count; ++i) {
            error[i] = group.shortest_delta(right[i], shown[i]);
            is_smooth = is_smooth && std::isfinite(error[i]) && std::abs(error[i]) <= group.rule.jump;
        }
        if (!is_smooth) std::fill_n(error, group.count, 0);
    }
}

void Predictor::use_input(TickInput input) {
    set_peer_input(input.row);
    inputs_[input.tick % history_ticks] = std::move(input);
}

void Predictor::after_tick(Tick tick) {
    if (!layout_) return;
    capture(tick);
    const double kept = 1 / (1 + world_.singleton<const Time>().dt / error_smoothing_seconds);
    for (double& error : error_) error = std::abs(error) > negligible_error ? error * kept : 0;
    if (std::ranges::count(error_, 0) == std::ssize(error_)) error_.clear();
    if (!error_.empty()) show_error();
}

void Predictor::show_error() {
    double shown[RowLayout::max_columns] = {};
    for (const FieldGroup& group : layout_->groups().subspan(1)) {
        const Column& column = layout_->columns()[group.first];
        if (!column.interpolates()) continue;
        for (std::size_t i = group.first; i < group.first + group.count; ++i)
            shown[i] = column.real(latest_[i]) + error_[i];
    }
    for (const std::uint32_t first : layout_->rotations()) align_rotation(shown + first, shown + first);
    apply(latest_.data(), 0, shown);
}

void Predictor::set_peer_input(const Row& input) {
    for (Peer& peer : world_.singleton<Peers>().all)
        protocol_.set_peer_input(peer, input, [&](NetId id) { return replicas_.entity_of(id); });
}

void Predictor::capture(Tick tick) {
    latest_.resize(layout_->size());
    read_row(world_, entity_, *layout_, latest_.data(), [&](Entity entity) { return replicas_.id_of(entity); });
    states_[tick % history_ticks] = {tick, latest_};
}

void Predictor::apply(const Word* row, Word skipped, const double* reals) {
    world_.defer_hook_commands([&] {
        apply_row(world_, entity_, *layout_, row, skipped, reals, [&](NetId id) { return replicas_.entity_of(id); });
    });
}

}  // namespace shoal::detail::net
