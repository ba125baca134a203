#include <shoal/runner/program.hpp>

#include <shoal/app/input.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/runner/paths.hpp>
#include <shoal/scene/names.hpp>
#include <shoal/visual/plugin.hpp>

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

Program program_of(const Game& game) {
    const auto add_basics = [](App& app) {
        app.add_plugin(VisualPlugin{}).add_plugin(InputPlugin{});
        app.world().set_singleton(Names());
    };
    return {.name = game.name,
            .title = game.name,
            .version = game.version,
            .shows_stats = false,
            .build = add_basics,
            .main_game = game};
}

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

Result<const Game*> find_built_in(const cli::Program& program, const std::string& scene) {
    if (program.main_game) return scene.empty() ? &*program.main_game : nullptr;
    if (scene.empty()) return Error{"which sample? Try: " + example_run(program)};
    const Game* const sample = find_sample(program, scene);
    if (!sample && !looks_like_file(scene)) return unknown_name("sample", scene, sample_names(program));
    return sample;
}

Result<Scene> read_scene(const Game* built_in, const std::string& path) {
    const std::string extension = cli::extension_of(path);
    if (!built_in) return extension == ".glb" || extension == ".gltf" ? Scene::placing(path) : Scene::read(path);
    return Scene::parse(built_in->scene.empty() ? "version = 1" : built_in->scene, built_in->name);
}

std::string label_of(const std::string& scene) { return path_text(native_path(scene).filename()); }

std::string example_run(const cli::Program& program) {
    const std::vector<std::string_view> names = sample_names(program);
    return program.name + " run " + std::string(names.empty() ? "scene.toml" : names.front());
}

bool looks_like_file(const std::string& word) {
    std::error_code ignored;
    return word.find_first_of("./") != std::string::npos ||
           std::filesystem::is_regular_file(native_path(word), ignored);
}

}  // namespace shoal::detail::runner
