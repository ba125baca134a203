#include "runner/stage.hpp"

#include <shoal/visual.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runner/exit.hpp"

namespace shoal::detail::runner {

Stage::Stage(const Program& its_program, const RunOptions& options)
    : program(its_program),
      screen{.title = program.title.empty() ? "Shoal: " + options.scene : program.title,
             .offscreen = options.headless,
             .debugger_open = options.debugger,
             .shows_stats = program.shows_stats,
             .add_stand_ins = program.add_stand_ins},
      app({.threads = options.threads}) {
    app.world().set_singleton(options.simd);
    if (options.replay) app.run_hooks().make_read_only();
}

Status Stage::add_plugins(const Scene& scene) {
    std::vector<std::string_view> known;
    for (const NamedPlugin& plugin : program.plugins) {
        if (!plugin.is_always_on()) known.push_back(plugin.name);
    }
    // A game that offers no choice ignores the list, so that the command can run its scenes too.
    const Result<std::vector<std::string_view>> wanted = known.empty() ? known : scene.plugins(known);
    if (!wanted) return wanted.error();
    for (const NamedPlugin& plugin : program.plugins) {
        if (plugin.is_always_on() || std::ranges::count(*wanted, plugin.name) > 0)
            plugins.emplace_back(&plugin)->build(app);
    }
    add_common();
    return {};
}

void Stage::adopt(std::string_view plugin) {
    plugins.push_back(&*std::ranges::find(program.plugins, plugin, &NamedPlugin::name));
    add_common();
}

bool Stage::has(std::string_view plugin) const { return std::ranges::count(plugins, plugin, &NamedPlugin::name) > 0; }

void Stage::add_common() {
    app.add_plugin(VisualPlugin{});

    constexpr std::string_view help = "of the window in points, and of screenshots in pixels";
    app.settings().add("window.width", screen.width, 16, 8192, help).at_start_only = true;
    app.settings().add("window.height", screen.height, 16, 8192, help).at_start_only = true;
    app.settings()
        .add("window.stats", screen.shows_stats, "whether to print the times of ticks and frames")
        .at_start_only = true;
    Quality& quality = app.world().set_singleton(Quality());
    app.settings().add("window.samples", quality.samples, 0, 16, "in each pixel, against jagged edges; 0 is automatic");
    app.settings().add("window.shadow_size", quality.shadow_size, 0, 8192, "the side of the shadow map, or 0 for none");
    app.settings().add("window.detail", quality.detail, 0.01F, 1000, "more keeps the finer meshes further out");
}

Result<bool> Stage::open_window() {
    return open_screen(app, screen, [&] {
        for (const NamedPlugin* plugin : plugins) {
            if (plugin->view) plugin->view(app);
        }
    });
}

void Stage::print_advice() const {
    for (const NamedPlugin& plugin : program.plugins) {
        const auto serves = [&](const NamedPlugin* listed) {
            return listed == &plugin || std::ranges::count(listed->covers, plugin.name) > 0;
        };
        if (std::ranges::any_of(plugins, serves) || !plugin.is_used(app.world())) continue;
        remark("some components do nothing unless the scene lists \"" + plugin.name + "\" under plugins");
    }
    std::set<std::string> models;
    app.world().query<const Look>().each_chunk([&](const Look& look) { models.insert(look.model); });
    for (const std::string& name : models) {
        // A game may have models that come only with its view. A sample names those after itself.
        const bool is_own = std::ranges::any_of(plugins, [&](const NamedPlugin* plugin) {
            if (plugin->is_always_on() && plugin->view) return true;
            return !plugin->scene.empty() && name.starts_with(plugin->name + ".");
        });
        const Result<const Model*> model = app.world().singleton<Assets>().model(name);
        if (!model && !is_own && picture_stats(app.world()).empty()) remark(model.error().message);
        for (const std::string& note : model ? (*model)->notes : std::vector<std::string>())
            remark(fmt::format("{}: {}", name, note));
    }
}

std::vector<Stat> Stage::stats() const {
    std::vector<Stat> all;
    for (const NamedPlugin* plugin : plugins) {
        if (plugin->stats) std::ranges::copy(plugin->stats(app.world()), std::back_inserter(all));
    }
    return all;
}

}  // namespace shoal::detail::runner
