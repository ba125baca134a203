#include <shoal/core/detail/platform.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/program_files.hpp>

#include <unistd.h>

#include <csignal>

namespace shoal {

std::string program_path() {
    std::error_code ignored;
    return path_text(std::filesystem::canonical("/proc/self/exe", ignored));
}

namespace detail::platform {

bool has_threads() { return true; }

bool has_terminal() { return isatty(STDERR_FILENO) != 0; }

void prepare_process() { std::signal(SIGXFSZ, SIG_IGN); }

void end_process_after(unsigned seconds) { alarm(seconds); }

void lend_loop_to_browser(FunctionRef<bool()> /*frame*/, FunctionRef<int()> /*finish*/) {}

long process_id() { return getpid(); }

}  // namespace detail::platform
}  // namespace shoal
