#include "net/input_queue.hpp"

#include <ranges>

namespace shoal::detail::net {

InputQueue::InputQueue(const Contract& contract, Tick patience)
    : contract_(contract), patience_(patience), waiting_(memory_ticks), current_{.row = contract.default_input()} {}

Status InputQueue::take(const InputBatch& batch, Tick next) {
    if (batch.epoch != report_.epoch) {
        report_ = {batch.epoch};
        for (TickInput& input : waiting_) input.tick = never;
    }
    for (const TickInput& input : std::views::reverse(batch.inputs)) {
        if (input.tick <= report_.newest) continue;
        if (Status valid = contract_.check_input(input.row); !valid) return valid;
        if (input.tick >= next + memory_ticks) continue;
        report_.newest = input.tick;
        const auto slack = static_cast<int>(std::max(input.tick - next, -memory_ticks));
        report_.slack = std::min(slack, report_.slack.value_or(slack));
        // One that is late is still the best guess at what the player wants now.
        (slack < 0 ? current_ : waiting_[input.tick % memory_ticks]) = input;
    }
    return {};
}

bool InputQueue::advance(Tick tick) {
    if (const TickInput& input = waiting_[tick % memory_ticks]; input.tick == tick) {
        current_ = input;
        return true;
    }
    if (tick - current_.tick > patience_) current_.row = contract_.default_input();
    return current_.tick == never;
}

InputReport InputQueue::report() {
    const InputReport report = report_;
    report_.slack.reset();
    return report;
}

}  // namespace shoal::detail::net
