#include "net/predictor.hpp"

#include <shoal/core/detail/on_exit.hpp>

#include <cmath>

#include "net/display.hpp"
#include "net/rows.hpp"

namespace shoal::detail::net {
namespace {

/// In which most of an error fades.
constexpr double fading_seconds = 0.12;
constexpr double negligible_error = 1e-5;

}  // namespace

Predictor::Predictor(App& app, const Contract& contract, Replicas& replicas)
    : app_(app),
      world_(app.world()),
      contract_(contract),
      replicas_(replicas),
      speculation_(world_),
      inputs_(memory_ticks),
      states_(memory_ticks) {}

void Predictor::forget() {
    for (TickInput& input : inputs_) input.tick = never;
    forget_predictions();
}

void Predictor::forget_predictions() {
    for (State& state : states_) state.tick = never;
    checked_ = never;
}

const TickInput* Predictor::input_of(Tick tick) const {
    return tick >= 0 && inputs_[tick % memory_ticks].tick == tick ? &inputs_[tick % memory_ticks] : nullptr;
}

void Predictor::follow_avatar() {
    Replica* const own = replicas_.own();
    if (own ? own->id == id_ && own->entity == entity_ && world_.alive(entity_) : !layout_) return;
    if (own && !world_.alive(own->entity)) replicas_.set_entity(*own, world_.spawn());
    id_ = own ? own->id : 0;
    entity_ = own ? own->entity : Entity();
    layout_ = own ? &contract_.layouts()[own->layout] : nullptr;
    forget_predictions();
    latest_.clear();
    error_.clear();
}

void Predictor::before_tick(Tick tick) {
    follow_avatar();
    for (Peer& peer : world_.singleton<Peers>().all) peer.avatar = entity_;
    if (!layout_) return;
    const Sample& truth = replicas_.own()->history.back();

    // A reference or a parent is always the server's. Whether it leads anywhere here depends on what else has arrived.
    bool differs = !error_.empty();
    if (!latest_.empty() && ((latest_[0] ^ truth.words[0]) & layout_->parent_bit()) != 0) {
        latest_[0] ^= layout_->parent_bit();
        differs = true;
    }
    for (std::size_t i = 0; i < latest_.size(); ++i) {
        if (layout_->lanes()[i].form == Lane::Form::entity)
            differs = std::exchange(latest_[i], truth.words[i]) != truth.words[i] || differs;
    }
    if (differs) put(latest_.data());

    // It may be of a later tick of this frame.
    if (truth.tick <= checked_ || (truth.tick > tick && !latest_.empty())) return;
    checked_ = truth.tick;
    const State& predicted = states_[truth.tick % memory_ticks];
    if (predicted.tick == truth.tick && agrees(predicted.row, truth)) return;
    if (predicted.tick == truth.tick) ++world_.singleton<NetStats>().corrections;
    correct(truth, tick);
}

bool Predictor::agrees(const Row& predicted, const Sample& truth) const {
    for (std::size_t i = 1; i < predicted.size(); ++i) {
        if (predicted[i] != truth.words[i] && layout_->lanes()[i].form != Lane::Form::entity) return false;
    }
    return ((predicted[0] ^ truth.words[0]) & ~(Layout::moving | layout_->parent_bit())) == 0;
}

void Predictor::correct(const Sample& truth, Tick tick) {
    const Row before = latest_;
    const Tick first = std::clamp(truth.tick, tick - memory_ticks + 1, tick);
    put(truth.words.data(), truth.refused);
    capture(first);
    if (first < tick) {
        speculation_.run([&] { resimulate(first, tick); });
        put(latest_.data());
    }
    world_.singleton<NetStats>().resimulated_ticks += tick - first;
    if (!before.empty()) add_error(before, latest_);
}

void Predictor::resimulate(Tick first, Tick tick) {
    world_.singleton<Time>().tick = first;
    resimulating_ = world_.singleton<Peers>().resimulating = true;
    const OnExit finish([&] { resimulating_ = world_.singleton<Peers>().resimulating = false; });
    const Row* input = &contract_.default_input();
    for (Tick again = first; again < tick; ++again) {
        if (const TickInput* const made = input_of(again)) input = &made->row;
        give(*input);
        app_.resimulate_tick();
        if (!world_.alive(entity_)) return;
        capture(again + 1);
    }
}

void Predictor::add_error(const Row& before, const Row& after) {
    error_.resize(after.size());
    for (const Group& group : layout_->groups().subspan(1)) {
        const Lane& lane = layout_->lanes()[group.first];
        if (!lane.blends()) continue;
        double* const error = &error_[group.first];
        double shown[Layout::max_lanes];
        double right[Layout::max_lanes];
        for (std::size_t i = 0; i < group.count; ++i) {
            shown[i] = lane.real(before[group.first + i]) + error[i];
            right[i] = lane.real(after[group.first + i]);
        }
        if (group.is_rotation) align_rotation(shown, right);
        bool glides = (before[0] & after[0] & Layout::present(group.part)) != 0;
        for (std::size_t i = 0; i < group.count; ++i) {
            error[i] = group.gap(right[i], shown[i]);
            glides = glides && std::isfinite(error[i]) && std::abs(error[i]) <= group.rule.jump;
        }
        if (!glides) std::fill_n(error, group.count, 0);
    }
}

void Predictor::use_input(TickInput input) {
    give(input.row);
    inputs_[input.tick % memory_ticks] = std::move(input);
}

void Predictor::after_tick(Tick tick) {
    if (!layout_) return;
    capture(tick);
    const double kept = 1 / (1 + world_.singleton<const Time>().dt / fading_seconds);
    for (double& error : error_) error = std::abs(error) > negligible_error ? error * kept : 0;
    if (std::ranges::count(error_, 0) == std::ssize(error_)) error_.clear();
    if (!error_.empty()) show_error();
}

void Predictor::show_error() {
    double shown[Layout::max_lanes] = {};
    for (const Group& group : layout_->groups().subspan(1)) {
        const Lane& lane = layout_->lanes()[group.first];
        if (!lane.blends()) continue;
        for (std::size_t i = group.first; i < group.first + group.count; ++i)
            shown[i] = lane.real(latest_[i]) + error_[i];
    }
    for (const std::uint32_t first : layout_->rotations()) align_rotation(shown + first, shown + first);
    put(latest_.data(), 0, shown);
}

void Predictor::give(const Row& input) {
    for (Peer& peer : world_.singleton<Peers>().all)
        contract_.give_input(peer, input, [&](NetId id) { return replicas_.entity_of(id); });
}

void Predictor::capture(Tick tick) {
    latest_.resize(layout_->size());
    take_row(world_, entity_, *layout_, latest_.data(), [&](Entity entity) { return replicas_.id_of(entity); });
    states_[tick % memory_ticks] = {tick, latest_};
}

void Predictor::put(const Word* row, Word skipped, const double* reals) {
    world_.defer_hook_commands([&] {
        put_row(world_, entity_, *layout_, row, skipped, reals, [&](NetId id) { return replicas_.entity_of(id); });
    });
}

}  // namespace shoal::detail::net
