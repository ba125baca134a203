#include <shoal/runner/game.hpp>

#include <shoal/app/input.hpp>
#include <shoal/core/version.hpp>
#include <shoal/scene/names.hpp>
#include <shoal/visual/plugin.hpp>

#include <fmt/core.h>

#include "runner/flags.hpp"
#include "runner/loop.hpp"
#include "runner/runner.hpp"

namespace shoal {
namespace detail::runner {
namespace {

Program program_of(const Game& game) {
    NamedPlugin plugin{game};
    plugin.build = [&game](App& app) {
        app.add_plugin(VisualPlugin{}).add_plugin(InputPlugin{});
        app.world().set_singleton(Names());
        if (game.build) game.build(app);
    };
    return {.title = game.name, .version = game.version, .shows_stats = false, .plugins = {plugin}};
}

Exit play(int argc, const char* const* argv, const Game& game) {
    RunOptions options;
    Words words(game.name, "",
                fmt::format("{} {}\nShoal {}, {}", game.name, game.version, engine_version, describe_build()));
    words.add_subject("scene", options.scene, "A scene file (.toml) to start with, in place of the game's own");
    add_run_flags(words, options, {.omitted = {game.scene.empty() ? "--print-scene" : ""}});
    const Result<std::string> answer = words.split(argc, argv);
    if (!answer) return complain(Exit::usage, answer.error());
    if (!answer->empty() || options.print_scene) {
        fmt::print("{}", answer->empty() ? game.scene : *answer);
        return Exit::success;
    }
    Status valid = words.read();
    if (valid) valid = check_run_flags(options);
    if (!valid) return complain(Exit::usage, valid.error());

    const bool from_file = !options.scene.empty();
    if (!from_file) options.scene = game.name;
    const Result<Scene> scene = from_file ? Scene::read(options.scene)
                                          : Scene::parse(game.scene.empty() ? "version = 1" : game.scene, game.name);
    if (!scene) return complain(Exit::failure, scene.error());
    catch_interrupts();
    const Program program = program_of(game);
    return Runner(program, options, *scene, from_file).run();
}

}  // namespace
}  // namespace detail::runner

int run_game(int argc, const char* const* argv, const Game& game) {
    return detail::runner::run_main(game.name.c_str(), [&] { return detail::runner::play(argc, argv, game); });
}

}  // namespace shoal
