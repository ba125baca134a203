#include "stage.hpp"

#include <shoal/visual.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "exit.hpp"
#include "online.hpp"
#include "whales/online.hpp"

namespace tool {

Stage::Stage(const RunOptions& options)
    : screen{.title = "Shoal: " + options.scene, .offscreen = options.headless, .debugger_open = options.debugger},
      app({.threads = options.threads}) {
    app.world().set_singleton(options.simd);
}

shoal::Status Stage::add_plugins(const shoal::Scene& scene) {
    std::vector<std::string_view> known;
    for (const NamedPlugin& plugin : named_plugins()) known.push_back(plugin.name);
    const shoal::Result<std::vector<std::string_view>> wanted = scene.plugins(known);
    if (!wanted) return wanted.error();
    for (const NamedPlugin& plugin : named_plugins()) {
        if (std::ranges::count(*wanted, plugin.name) > 0) plugins.emplace_back(&plugin)->build(app);
    }
    if (can_go_online()) {
        server.add_to(app.settings());
        app.settings().add_rule([this] { return whales::check_seats(server); });
    }
    add_common();
    return {};
}

shoal::Status Stage::add_client(const shoal::ClientOptions& options) {
    if (shoal::Status dialling = whales::join_server(app, options); !dialling) return dialling;
    plugins.push_back(&*std::ranges::find(named_plugins(), "whales", &NamedPlugin::name));
    add_common();
    return {};
}

bool Stage::can_go_online() const { return std::ranges::count(plugins, "whales", &NamedPlugin::name) > 0; }

void Stage::add_common() {
    app.add_plugin(shoal::VisualPlugin{});
    if (can_go_online()) app.world().set_singleton(shoal::LinkConditions()).add_to(app.settings());

    constexpr std::string_view help = "of the window and of screenshots, in pixels";
    app.settings().add("window.width", screen.width, 16, 8192, help).at_start_only = true;
    app.settings().add("window.height", screen.height, 16, 8192, help).at_start_only = true;
    shoal::Quality& quality = app.world().set_singleton(shoal::Quality());
    app.settings().add("window.samples", quality.samples, 0, 16, "in each pixel, against jagged edges; 0 is automatic");
    app.settings().add("window.shadow_size", quality.shadow_size, 0, 8192, "the side of the shadow map, or 0 for none");
    app.settings().add("window.detail", quality.detail, 0.01F, 1000, "more keeps the finer meshes further out");
}

void Stage::add_views() {
    for (const NamedPlugin* plugin : plugins) {
        if (plugin->build_view) plugin->build_view(app);
    }
}

void Stage::print_advice() const {
    for (const NamedPlugin& plugin : named_plugins()) {
        const auto serves = [&](const NamedPlugin* listed) {
            return listed == &plugin || std::ranges::count(listed->covers, plugin.name) > 0;
        };
        if (std::ranges::any_of(plugins, serves) || !plugin.is_used(app.world())) continue;
        remark("some components do nothing unless the scene lists \"" + std::string(plugin.name) + "\" under plugins");
    }
    for (const NamedPlugin* plugin : plugins) {
        if (const std::string advice = plugin->advice ? plugin->advice(app.world()) : ""; !advice.empty())
            remark(advice);
    }
    std::set<std::string> models;
    app.world().query<const shoal::Look>().each_chunk([&](const shoal::Look& look) { models.insert(look.model); });
    for (const std::string& name : models) {
        // A sample's own models may come only with its view.
        const bool is_own = std::ranges::any_of(plugins, [&](const NamedPlugin* plugin) {
            return plugin->scene_text && name.starts_with(std::string(plugin->name).append("."));
        });
        const shoal::Result<const shoal::Model*> model = app.world().singleton<shoal::Assets>().model(name);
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
    std::ranges::copy(net_stats(app.world()), std::back_inserter(all));
    return all;
}

}  // namespace tool
