#include "runner/game_app.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/visual.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runner/process/messages.hpp"

namespace shoal::detail::runner {

GameApp::GameApp(const cli::Program& its_program, const cli::RunOptions& options, JobSystem* jobs)
    : program(its_program),
      screen{.title = program.main_game ? program.title : program.title + ": " + options.scene,
             .offscreen = options.headless,
             .debugger_open = options.debugger,
             .shows_stats = program.shows_stats,
             .add_placeholders = program.add_placeholders},
      app({.threads = options.threads, .jobs = jobs}) {
    app.world().set_singleton(options.simd);
    if (options.replay) app.run_hooks().make_read_only();
}

Status GameApp::build_games(const Scene& scene) {
    std::vector<std::string_view> known;
    for (const Game& plugin : program.plugins) known.push_back(plugin.name);
    // A program that offers no plugins ignores the scene's list, so that the `shoal` command can run its scenes too.
    const Result<std::vector<std::string_view>> listed = known.empty() ? known : scene.plugins(known);
    if (!listed) return listed.error();
    if (program.build) program.build(app);
    for (const Game* game : program.games()) {
        if (!is_main(game) && std::ranges::count(*listed, game->name) == 0) continue;
        games.push_back(game);
        if (game->build) game->build(app);
    }
    app.add_plugin(VisualPlugin{});
    add_window_settings();
    return {};
}

namespace {

Result<QualityTier> tier_named(std::string_view name) {
    std::vector<std::string_view> known;
    for (const Enumerator& tier : schema_of<QualityTier>().enumerators) {
        if (tier.name == name) return static_cast<QualityTier>(tier.value);
        known.push_back(tier.name);
    }
    return Error{"window.quality: " + unknown_name("tier", name, known).message};
}

void set_tier(App& app, std::string_view name) { app.world().singleton<Quality>().tier = *tier_named(name); }

/// Adds "window.quality", whose variable is the `name` of a QualityTier.
void add_tier_setting(App& app, std::string& name) {
    Settings& settings = app.settings();
    settings.add("window.quality", name, "low, medium, high, or automatic to go by the frame time").is_local = true;
    settings.add_rule([&name]() -> Status {
        const Result<QualityTier> tier = tier_named(name);
        return tier ? Status() : tier.error();
    });
    settings.on_change([&app, &name](const Settings::Entry& entry) {
        if (entry.name == "window.quality") set_tier(app, name);
    });
}

}  // namespace

void GameApp::add_window_settings() {
    constexpr std::string_view help = "of the window in points, and of screenshots in pixels";
    const auto at_start = [](Settings::Entry& entry) { entry.at_start_only = entry.is_local = true; };
    at_start(app.settings().add("window.width", screen.width, 16, 8192, help));
    at_start(app.settings().add("window.height", screen.height, 16, 8192, help));
    at_start(app.settings().add("window.stats", screen.shows_stats, "whether to print the times of ticks and frames"));
    at_start(app.settings().add("window.opengl_es", screen.opengl_es, "whether to draw as a browser does"));
    add_tier_setting(app, screen.quality);
    Quality& quality = app.world().set_singleton(Quality());
    app.settings().add("window.samples", quality.samples, 0, 16, "in each pixel, against jagged edges; 0 is automatic");
    app.settings().add("window.shadow_size", quality.shadow_size, 0, 8192, "the side of a shadow map, or 0 for none");
    app.settings().add("window.detail", quality.detail, 0.01F, 1000, "more keeps the finer meshes further out");
}

Status GameApp::start_games() {
    for (const Game* game : games) {
        if (Status started = game->start ? game->start(app) : Status(); !started) return started;
    }
    return {};
}

Result<bool> GameApp::open_window() {
    // The scene may have replaced the singleton since the setting was made.
    if (screen.quality != "automatic") set_tier(app, screen.quality);
    return open_screen(app, screen, [&] {
        for (const Game* game : games) {
            if (game->view) game->view(app);
        }
    });
}

void GameApp::print_warnings() const {
    for (const cli::ScenePlugin& plugin : program.plugins) {
        const auto stands_in = [&](const cli::ScenePlugin& other) {
            return std::ranges::count(games, &other) > 0 &&
                   (&other == &plugin || std::ranges::count(other.covers, plugin.name) > 0);
        };
        if (std::ranges::any_of(program.plugins, stands_in) || !plugin.is_needed || !plugin.is_needed(app.world()))
            continue;
        print_message("some components do nothing unless the scene lists \"" + plugin.name + "\" under plugins");
    }
    std::set<std::string> models;
    app.world().query<const Look>().each_chunk([&](const Look& look) { models.insert(look.model); });
    for (const std::string& name : models) {
        // A game may have models that come only with its view. A sample's start with the sample's name and a dot.
        const bool may_come_with_view = std::ranges::any_of(games, [&](const Game* game) {
            return (is_main(game) && game->view) || (!game->scene.empty() && name.starts_with(game->name + "."));
        });
        const Result<const Model*> model = app.world().singleton<Assets>().model(name);
        if (!model && !may_come_with_view && render_stats(app.world()).empty()) print_message(model.error().message);
        for (const std::string& note : model ? (*model)->notes : std::vector<std::string>())
            print_message(fmt::format("{}: {}", name, note));
    }
}

std::vector<Stat> GameApp::stats() const {
    std::vector<Stat> all;
    for (const Game* game : games) {
        if (game->stats) std::ranges::copy(game->stats(app.world()), std::back_inserter(all));
    }
    return all;
}

}  // namespace shoal::detail::runner
