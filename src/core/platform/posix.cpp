#include <shoal/core/detail/platform.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/program_files.hpp>

#include <unistd.h>

#include <csignal>

namespace shoal {

std::string program_path() {
#ifdef __EMSCRIPTEN__
    return "/program";  // WebAssembly has no file of its own, so its assets are in /assets.
#else
    std::error_code ignored;
    return path_text(std::filesystem::canonical("/proc/self/exe", ignored));
#endif
}

namespace detail::platform {

bool has_terminal() {
#ifdef __EMSCRIPTEN__
    return false;  // Its isatty says yes to anything.
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

void prepare_process() { std::signal(SIGXFSZ, SIG_IGN); }

void end_process_after(unsigned seconds) { alarm(seconds); }

long process_id() { return getpid(); }

}  // namespace detail::platform
}  // namespace shoal
