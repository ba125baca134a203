#pragma once

#include "net/datagrams.hpp"

namespace shoal::detail::net {

/// One client's inputs on the server, from their arrival to their tick.
class InputQueue {
public:
    /// For `patience` ticks, the last input stands in for those that are missing. After that, the default does.
    InputQueue(const Contract& contract, Tick patience);

    /// `next` is the tick that the server is to run. The error is that of an input which is out of range.
    Status take(const InputBatch& batch, Tick next);

    /// Chooses the input for a tick. Returns false if one was expected, and has not come in time.
    bool advance(Tick tick);
    const TickInput& current() const { return current_; }

    InputReport report();

private:
    const Contract& contract_;
    Tick patience_;
    /// By tick, in a ring.
    std::vector<TickInput> waiting_;
    TickInput current_;
    InputReport report_;
};

}  // namespace shoal::detail::net
