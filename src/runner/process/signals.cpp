#include "runner/process/signals.hpp"

#include <shoal/core/detail/platform.hpp>

#include <atomic>
#include <csignal>

namespace shoal::detail::runner {
namespace {

constinit std::atomic<bool> signals_are_owned{false};
constinit std::atomic<bool> interrupted{false};

}  // namespace

SignalOwnership::SignalOwnership() : was_owned_(signals_are_owned.exchange(true)) {
    if (!was_owned_) interrupted = false;
    platform::prepare_process();
}

SignalOwnership::~SignalOwnership() { signals_are_owned = was_owned_; }

bool owns_signals() { return signals_are_owned; }

void catch_interrupts() {
    if (!owns_signals() || interrupted) return;
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int caught) {
            interrupted = true;
            // Only a second SIGINT is a person insisting: `timeout` sends its SIGTERM twice.
            if (caught == SIGINT) std::signal(caught, SIG_DFL);
        });
    }
}

bool was_interrupted() { return interrupted && owns_signals(); }

}  // namespace shoal::detail::runner
