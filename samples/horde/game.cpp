#include "game.hpp"

#include <shoal/core.hpp>

#include "horde.hpp"
#include "players.hpp"
#include "view.hpp"

namespace horde {
namespace {

constexpr std::string_view scene_text = R"(# Up to four players hold a ruined keep. docs/horde.md has the rules.
version = 1
plugins = ["horde"]
seed = 1066

[settings.horde]
enemies = 2000
players = 4
)";

std::vector<shoal::Stat> stats(const shoal::World& world) {
    const auto& siege = world.singleton<Siege>();
    return {{"wave", siege.wave},
            {"score", siege.score},
            {"best_wave", siege.best_wave},
            {"defeats", siege.defeats},
            {"standing", standing_players(world).size()},
            {"enemies", world.query<shoal::With<Enemy>>().count()},
            {"attackers", siege.attackers},
            {"kills", siege.kills},
            {"shots", siege.shots},
            {"blasts", siege.blasts},
            {"pickups", siege.pickups},
            {"arrived", siege.arrived},
            {"fallen", siege.fallen}};
}

}  // namespace

shoal::Game game() {
    return {.name = "horde",
            .version = std::string(shoal::engine_version),
            .build = [](shoal::App& app) { app.add_plugin(Plugin{}); },
            .scene = std::string(scene_text),
            .start = start,
#if SHOAL_GRAPHICS
            .view = [](shoal::App& app) { app.add_plugin(View{}); },
#endif
            .stats = stats};
}

}  // namespace horde
