#pragma once

#include "net/packets/input_codec.hpp"

namespace shoal::detail::net {

/// The server's input buffer (jitter buffer) for one client: it holds each input from its arrival until its tick.
class InputQueue {
public:
    /// The last input is repeated in place of missing ones for `repeat_ticks`. After that, the default input is used.
    InputQueue(const CompiledProtocol& protocol, Tick repeat_ticks);

    /// Queues the new inputs of a batch. `next` is the tick that the server runs next. An invalid input is an error.
    Status add(const InputBatch& batch, Tick next);

    /// Makes the input for `tick` the current one. Returns false if an input was expected, and has not come in time.
    bool advance(Tick tick);
    const TickInput& current() const { return current_; }

    /// Returns the acknowledgement for the next snapshot's header, and starts measuring the slack anew.
    InputAck take_ack();

private:
    const CompiledProtocol& protocol_;
    Tick repeat_ticks_;
    /// The inputs that wait for their ticks, in a ring indexed by tick.
    std::vector<TickInput> waiting_;
    TickInput current_;
    InputAck ack_;
};

}  // namespace shoal::detail::net
