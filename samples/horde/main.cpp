// Horde as a program of its own.

#include <shoal/core/output_file.hpp>
#include <shoal/runner.hpp>

#include "game.hpp"
#include "keep.hpp"
#include "keep_plan.hpp"

namespace {

using namespace shoal;

void add_generate_command(cli::CommandLine& line) {
    std::string& path = line.make<std::string>();
    cli::Command& generate = line.add_command("generate", "Write the keep as a glTF level", [&path] {
        Result<OutputFile> file = OutputFile::create(path);
        if (file) file->write(horde::generate_keep());
        const Status written = file ? (*std::move(file)).commit() : file.error();
        return written ? cli::Exit() : cli::Exit::failure(written.error());
    });
    generate.add_argument("file", path, "The file to write, such as keep.glb");
}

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
    game.commands = [](cli::CommandLine& line) {
        add_generate_command(line);
        add_bake_command(line);
    };
    return run_game(argc, argv, game);
}
