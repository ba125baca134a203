#pragma once

// What the operating systems do differently, beside files. src/core/platform has one source for each.
namespace shoal::detail::platform {

/// False in WebAssembly that was built without them.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

/// Whether standard error is a terminal that takes ANSI escape codes.
bool has_terminal();

/// Makes the console show UTF-8, and a limit on the size of files an error like a full disk.
void prepare_process();

/// Ends the process in so many seconds, whatever it is doing by then. A signal handler may call it.
void end_process_after(unsigned seconds);

/// A number that differs in a forked child.
long process_id();

}  // namespace shoal::detail::platform
