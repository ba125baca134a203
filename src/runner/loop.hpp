#pragma once

#include <shoal/app.hpp>

namespace shoal::detail::runner {

/// From now on, the first Ctrl-C ends a run after its tick, so that it still writes what was asked for. A second ends
/// the process.
void catch_interrupts();
bool was_interrupted();

// These run until they are interrupted, asked to Quit, or `is_done`.

/// Frames by the real clock, which also end when the window closes.
void run_in_real_time(App& app, FunctionRef<bool()> is_done);

/// The same for several apps in turn, each until its Quit. `after_frames` is called once all have had one.
void run_side_by_side(std::span<App* const> apps, FunctionRef<void()> after_frames);

/// Ticks alone, and no more than `ticks` of them.
void run_flat_out(App& app, std::uint64_t ticks, FunctionRef<bool()> is_done);

}  // namespace shoal::detail::runner
