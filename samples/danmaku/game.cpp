#include <shoal/core.hpp>

#include "danmaku/danmaku.hpp"
#include "danmaku/view.hpp"
#include "games.hpp"

namespace danmaku {
namespace {

shoal::Status start(shoal::App& app) {
    const auto& script = app.world().singleton<const Script>();
    const std::string& name = app.world().singleton<const Rules>().pattern;
    if (script.patterns.empty()) {
        shoal::warn("the scene has no patterns; see shoal run danmaku --print-scene");
    } else if (!name.empty() && !named(script.patterns, name)) {
        shoal::warn("danmaku.pattern: " + shoal::unknown_name("pattern", name, names_in(script.patterns)).message);
    }
    return {};
}

std::vector<shoal::Stat> stats(const shoal::World& world) {
    const auto& progress = world.singleton<Game>();
    const auto& player = world.singleton<Player>();
    const BulletCounts bullets = count_bullets(world);
    return {{"score", player.score},       {"best_score", progress.best_score},
            {"lives", player.lives},       {"bombs", player.bombs},
            {"grazes", player.grazes},     {"hits", player.hits},
            {"stage", progress.stage + 1}, {"bosses_beaten", progress.bosses_beaten},
            {"bullets", bullets.alive},    {"made", bullets.made},
            {"reused", bullets.reused}};
}

}  // namespace

shoal::Game game() {
    return {.name = "danmaku",
            .version = std::string(shoal::engine_version),
            .build = [](shoal::App& app) { app.add_plugin(Plugin{}); },
            .scene = std::string(scene_text()),
            .start = start,
#if SHOAL_GRAPHICS
            .view = [](shoal::App& app) { app.add_plugin(View{}); },
#endif
            .stats = stats};
}

}  // namespace danmaku
