#pragma once

#include "net/packets/predicted_state.hpp"

namespace shoal::detail::net {

/// Gathers the predicted rows of each snapshot from its datagrams, which arrive in any order or not at all. Predicted
/// entities act on each other, so a client may only go back to a tick of which it has every row.
class StateAssembler {
public:
    /// Adds the rows of one datagram, whose snapshot has `count` in all. Returns false if they contradict the
    /// snapshot's other datagrams.
    bool add(PredictedState piece, std::size_t count);

    /// The newest state that is complete. Its tick is `never` until there is one.
    const PredictedState& newest() const { return newest_; }

private:
    struct Partial {
        PredictedState state;
        std::size_t count = 0;
    };

    std::vector<Partial> partials_;
    PredictedState newest_;
};

}  // namespace shoal::detail::net
