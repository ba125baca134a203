#include "net/client/state_assembler.hpp"

#include <algorithm>
#include <iterator>

namespace shoal::detail::net {
namespace {

/// The most snapshots that wait for their other datagrams. One more displaces the oldest.
constexpr std::size_t max_partial_states = 8;

}  // namespace

bool StateAssembler::add(PredictedState piece, std::size_t count) {
    if (piece.tick <= newest_.tick) return true;
    const auto tick_of = [](const Partial& partial) { return partial.state.tick; };
    auto partial = std::ranges::find(partials_, piece.tick, tick_of);
    if (partial == partials_.end()) {
        if (partials_.size() == max_partial_states) partials_.erase(std::ranges::min_element(partials_, {}, tick_of));
        partial = partials_.insert(partials_.end(), {{piece.tick}, count});
    }
    PredictedState& state = partial->state;
    if (partial->count != count || state.rows.size() + piece.rows.size() > count) return false;
    if (piece.avatar != 0) state.avatar = piece.avatar;
    std::ranges::move(piece.rows, std::back_inserter(state.rows));
    if (state.rows.size() < count) return true;

    const auto slot = [](const PredictedRow& row) { return slot_of(row.id); };
    std::ranges::sort(state.rows, {}, slot);
    if (std::ranges::adjacent_find(state.rows, {}, slot) != state.rows.end()) return false;
    newest_ = std::move(state);
    std::erase_if(partials_, [&](const Partial& other) { return other.state.tick <= newest_.tick; });
    return true;
}

}  // namespace shoal::detail::net
