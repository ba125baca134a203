#pragma once

#include <shoal/core/function.hpp>

// What the operating systems do differently, beside files. src/core/platform has one source for each.
namespace shoal::detail::platform {

/// Whether this is WebAssembly, in a browser or under Node.js.
#ifdef __EMSCRIPTEN__
inline constexpr bool is_web = true;
#else
inline constexpr bool is_web = false;
#endif

/// False in WebAssembly that was linked without them.
bool has_threads();

/// Whether standard error is a terminal that takes ANSI escape codes.
bool has_terminal();

/// Makes the console show UTF-8, and a limit on the size of files an error like a full disk.
void prepare_process();

/// Ends the process in so many seconds, whatever it is doing by then. A signal handler may call it.
void end_process_after(unsigned seconds);

/// A web page must never be kept waiting, so there this hands a main loop to the browser, which calls `frame` until
/// that returns false and then `finish`, for the exit status. It then never returns, and the caller's stack stays as it
/// is. On other platforms it does nothing.
void lend_loop_to_browser(FunctionRef<bool()> frame, FunctionRef<int()> finish);

/// A number that differs in a forked child.
long process_id();

}  // namespace shoal::detail::platform
