#pragma once

namespace shoal::detail::runner {

/// While one exists, the runner may install signal handlers. `run_game` makes one; a host's own GameLoop has none.
class SignalOwnership {
public:
    SignalOwnership();
    SignalOwnership(const SignalOwnership&) = delete;
    SignalOwnership& operator=(const SignalOwnership&) = delete;
    ~SignalOwnership();

private:
    bool was_owned_;
};

/// Whether a SignalOwnership exists.
bool owns_signals();

/// From now on, the first Ctrl-C or SIGTERM ends a run after its tick, so that it still writes its outputs. A second
/// Ctrl-C ends the process. Without a SignalOwnership this does nothing.
void catch_interrupts();

/// Whether Ctrl-C or SIGTERM has been caught during the present SignalOwnership.
bool was_interrupted();

}  // namespace shoal::detail::runner
