#include <shoal/core.hpp>

#include "crowd/crowd.hpp"
#include "crowd/view.hpp"
#include "games.hpp"

namespace crowd {
namespace {

std::vector<shoal::Stat> stats(const shoal::World& world) {
    const Stats paces = measure(world);
    return {{"characters", paces.idle + paces.walking + paces.running},
            {"idle", paces.idle},
            {"walking", paces.walking},
            {"running", paces.running}};
}

}  // namespace

shoal::Game game() {
    return {.name = "crowd",
            .version = std::string(shoal::engine_version),
            .build = [](shoal::App& app) { app.add_plugin(Plugin{}); },
            .scene = std::string(scene_text()),
#if SHOAL_GRAPHICS
            .view = [](shoal::App& app) { app.add_plugin(View{}); },
#endif
            .stats = stats};
}

}  // namespace crowd
