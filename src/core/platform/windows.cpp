#include <shoal/core/detail/per_thread.hpp>
#include <shoal/core/detail/platform.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/program_files.hpp>

#include <cxxabi.h>
#include <windows.h>

namespace shoal {

std::string program_path() {
    std::wstring path(32'768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path_text(path);
}

void detail::at_thread_exit(void (*call)(void*), void* argument) { abi::__cxa_thread_atexit(call, argument, nullptr); }

namespace detail::platform {

bool has_threads() { return true; }

bool has_terminal() {
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void prepare_process() { SetConsoleOutputCP(CP_UTF8); }

void end_process_after(unsigned seconds) {
    HANDLE timer = nullptr;
    const WAITORTIMERCALLBACK end = [](void* /*context*/, BOOLEAN /*fired*/) {
        TerminateProcess(GetCurrentProcess(), 3);
    };
    CreateTimerQueueTimer(&timer, nullptr, end, nullptr, 1000 * seconds, 0, 0);
}

void lend_loop_to_browser(FunctionRef<bool()> /*frame*/, FunctionRef<int()> /*finish*/) {}

long process_id() { return static_cast<long>(GetCurrentProcessId()); }

}  // namespace detail::platform
}  // namespace shoal
