#include <shoal/runner/program.hpp>

#include <filesystem>

#include "runner/game_app.hpp"
#include "runner/samples.hpp"

namespace shoal::cli {
namespace {

template <class GameType, class ProgramType>
std::vector<GameType*> games_of(ProgramType& program) {
    std::vector<GameType*> all;
    if (program.main_game) all.push_back(&*program.main_game);
    for (GameType& plugin : program.plugins) all.push_back(&plugin);
    return all;
}

}  // namespace

std::vector<Game*> Program::games() { return games_of<Game>(*this); }
std::vector<const Game*> Program::games() const { return games_of<const Game>(*this); }

Status preview_scene(const Program& program, const Scene& scene, FunctionRef<void(App& app)> visit) {
    detail::runner::GameApp preview(program, {});
    if (Status built = preview.build_games(scene); !built) return built;
    if (Status added = scene.add_to(preview.app); !added) return added;
    visit(preview.app);
    return {};
}

}  // namespace shoal::cli

namespace shoal::detail::runner {

std::vector<std::string_view> sample_names(const cli::Program& program) {
    std::vector<std::string_view> names;
    for (const Game& plugin : program.plugins) {
        if (!plugin.scene.empty()) names.push_back(plugin.name);
    }
    return names;
}

const Game* find_sample(const cli::Program& program, std::string_view name) {
    for (const Game& plugin : program.plugins) {
        if (!plugin.scene.empty() && plugin.name == name) return &plugin;
    }
    return nullptr;
}

std::string example_run(const cli::Program& program) {
    const std::vector<std::string_view> names = sample_names(program);
    return program.name + " run " + std::string(names.empty() ? "scene.toml" : names.front());
}

bool looks_like_file(const std::string& word) {
    std::error_code ignored;
    return word.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(word, ignored);
}

}  // namespace shoal::detail::runner
