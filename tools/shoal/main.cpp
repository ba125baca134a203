#include <cstdio>

#include "bake.hpp"
#include "inspect.hpp"
#include "join.hpp"
#include "new_project.hpp"
#include "run.hpp"

namespace tool {
namespace {

Exit execute(int argc, const char* const* argv) {
    const shoal::Result<Command> command = parse_command_line(argc, argv);
    if (!command) return complain(Exit::usage, command.error());
    if (const auto* options = std::get_if<WorldOptions>(&*command))
        return options->is_client ? join(*options) : run(*options);
    if (const auto* options = std::get_if<InspectOptions>(&*command)) return inspect(*options);
    if (const auto* options = std::get_if<BakeOptions>(&*command)) return bake(*options);
    if (const auto* options = std::get_if<NewOptions>(&*command)) return write_project(*options);
    std::fputs(std::get<Reply>(*command).text.c_str(), stdout);
    return Exit::success;
}

}  // namespace
}  // namespace tool

int main(int argc, char** argv) {
    return tool::run_main("shoal", [&] { return tool::execute(argc, argv); });
}
