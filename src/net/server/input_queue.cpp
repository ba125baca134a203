#include "net/server/input_queue.hpp"

#include <algorithm>
#include <ranges>

namespace shoal::detail::net {

InputQueue::InputQueue(const CompiledProtocol& protocol, Tick repeat_ticks)
    : protocol_(protocol),
      repeat_ticks_(repeat_ticks),
      waiting_(history_ticks),
      current_{.row = protocol.default_input()} {}

Status InputQueue::add(const InputBatch& batch, Tick next) {
    if (batch.epoch != ack_.epoch) {
        ack_ = {batch.epoch};
        for (TickInput& input : waiting_) input.tick = never;
    }
    for (const TickInput& input : std::views::reverse(batch.inputs)) {
        if (input.tick <= ack_.newest) continue;
        if (Status valid = protocol_.check_input(input.row); !valid) return valid;
        if (input.tick >= next + history_ticks) continue;
        ack_.newest = input.tick;
        const auto slack = static_cast<int>(std::max(input.tick - next, -history_ticks));
        ack_.slack = std::min(slack, ack_.slack.value_or(slack));
        // A late input is still the best guess at what the player wants now.
        (slack < 0 ? current_ : waiting_[input.tick % history_ticks]) = input;
    }
    return {};
}

bool InputQueue::advance(Tick tick) {
    if (const TickInput& input = waiting_[tick % history_ticks]; input.tick == tick) {
        current_ = input;
        return true;
    }
    if (tick - current_.tick > repeat_ticks_) current_.row = protocol_.default_input();
    return current_.tick == never;
}

InputAck InputQueue::take_ack() {
    const InputAck ack = ack_;
    ack_.slack.reset();
    return ack;
}

}  // namespace shoal::detail::net
