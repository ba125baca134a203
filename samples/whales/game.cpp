#include <shoal/core.hpp>

#include "games.hpp"
#include "whales/view.hpp"
#include "whales/whales.hpp"

namespace whales {
namespace {

std::vector<shoal::Stat> stats(const shoal::World& world) {
    const auto& round = world.singleton<Round>();
    return {{"caught", round.caught},
            {"caught_at_surface", round.caught_at_surface},
            {"lunges", round.lunges},
            {"round", round.number},
            {"score", round.score()},
            {"best", round.best},
            {"whales", world.query<const Whale>().count()},
            {"fish", world.query<Herring>().count()},
            {"bubbles", world.query<const Puff>().count()}};
}

}  // namespace

shoal::Game game() {
    return {.name = "whales",
            .version = std::string(shoal::engine_version),
            .build = [](shoal::App& app) { app.add_plugin(Plugin{}); },
            .scene = std::string(scene_text()),
#if SHOAL_GRAPHICS
            .view = [](shoal::App& app) { app.add_plugin(View{}); },
#endif
            .stats = stats};
}

}  // namespace whales
