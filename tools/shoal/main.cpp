#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "bake.hpp"
#include "inspect.hpp"
#include "join.hpp"
#include "run.hpp"

namespace {

using tool::Exit;

Exit execute(int argc, const char* const* argv) {
    const shoal::Result<tool::Command> command = tool::parse_command_line(argc, argv);
    if (!command) return tool::complain(Exit::usage, command.error());
    if (const auto* options = std::get_if<tool::RunOptions>(&*command))
        return options->role == tool::Role::client ? tool::join(*options) : tool::run(*options);
    if (const auto* options = std::get_if<tool::InspectOptions>(&*command)) return tool::inspect(*options);
    if (const auto* options = std::get_if<tool::BakeOptions>(&*command)) return tool::bake(*options);
    std::fputs(std::get<tool::Reply>(*command).text.c_str(), stdout);
    return Exit::success;
}

}  // namespace

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
    Exit status = Exit::failure;
    try {
        status = execute(argc, argv);
        if (std::fflush(stdout) != 0) status = tool::complain(Exit::failure, {"cannot write to standard output"});
    } catch (const std::bad_alloc&) {
        std::fputs("shoal: out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "shoal: %s\n", error.what());
    }
    return static_cast<int>(status);
}
