// Horde as a program of its own.

#include <shoal/runner.hpp>

#include "game.hpp"
#include "keep.hpp"

namespace {

using namespace shoal;

void add_bake_command(cli::CommandLine& line) {
    std::string& path = line.make<std::string>();
    cli::Command& bake = line.add_command("bake", "Write the navigation mesh of the keep", [&path] {
        const Result<NavMesh> mesh = horde::bake_mesh();
        const Status written = mesh ? mesh->write(path) : mesh.error();
        return written ? cli::Exit() : cli::Exit::failure(written.error());
    });
    bake.add_argument("file", path, "The file to write, such as keep.navmesh");
}

}  // namespace

int main(int argc, char** argv) {
    Game game = horde::game();
    game.commands = add_bake_command;
    return run_game(argc, argv, game);
}
