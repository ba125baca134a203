#include "runner/exit.hpp"

#include <shoal/core/detail/on_exit.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/read_log.hpp>
#include <shoal/core/warning.hpp>

#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

namespace shoal::detail::runner {
namespace {

constinit const char* program_name = "shoal";

}  // namespace

std::string printable(std::string_view text) {
    std::string plain(text);
    for (char& letter : plain) {
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
    }
    return plain;
}

void remark(std::string_view text) { std::fprintf(stderr, "%s: %s\n", program_name, printable(text).c_str()); }

Exit complain(Exit status, const Error& error) {
    remark(error.message);
    return status;
}

int run_main(const char* name, FunctionRef<Exit()> body) {
    const OnExit forget([earlier = std::exchange(program_name, name)] { program_name = earlier; });
    const OnExit stop_hearing([earlier = set_warning_handler(remark)] { set_warning_handler(earlier); });
    const DefaultFloatMode float_mode;
    const ReadLog reads;
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
    Exit status = Exit::failure;
    try {
        status = body();
        if (std::fflush(stdout) != 0) status = complain(Exit::failure, {"cannot write to standard output"});
    } catch (const std::bad_alloc&) {
        std::fprintf(stderr, "%s: out of memory\n", name);
    } catch (const std::exception& error) {
        remark(error.what());
    }
    return static_cast<int>(status);
}

}  // namespace shoal::detail::runner
