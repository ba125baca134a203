// The `shoal` command: an ordinary program of several games, with three subcommands of its own.

#include <shoal/container/file.hpp>
#include <shoal/core/version.hpp>
#include <shoal/hexworld/file.hpp>
#include <shoal/runner.hpp>

#include <fmt/core.h>

#include "bake.hpp"
#include "inspect.hpp"
#include "new_project.hpp"
#include "sample_program.hpp"

namespace tool {
namespace {

using namespace shoal;

std::string version_text() {
    return fmt::format(
        "shoal {}\n{}\nformats: scene {}, save {}, replay {}, baked model {}, block world {}, navigation mesh {}",
        engine_version, cli::describe_build(), scene_version, container::save_format.version,
        container::replay_format.version, container::model_format.version, block_world_version,
        container::nav_mesh_format.version);
}

void add_commands(cli::CommandLine& line) {
    line.set_version(version_text());
    line.root().set_footer(
        "Each command has its own --help. To begin, try: shoal run whales\n"
        "The exit status is 0 for success, 1 for a failure or a bad file, and 2 for wrong usage.");
    line.run().set_help("scene",
                        "A sample (whales, boids, crowd, danmaku, horde, microworld), or a scene file (.toml)");
    line.run().set_footer("Example: shoal run boids --set boids.count=100000 --set boids.wall_scale=50");
    add_new_command(line);
    add_bake_command(line);
    add_inspect_command(line);
}

}  // namespace
}  // namespace tool

int main(int argc, char** argv) {
    shoal::cli::Program program = tool::sample_program();
    program.commands = tool::add_commands;
    return shoal::cli::run_program(argc, argv, program);
}
