#include <shoal/core.hpp>
#include <shoal/runner/command_line.hpp>

#include "games.hpp"
#include "whales/online.hpp"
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

/// In the `shoal` command, the example of `serve` names the secret as the manual does.
void commands(shoal::cli::CommandLine& line) {
    if (shoal::cli::Command* const serve = line.program().main_game ? nullptr : line.find("serve"))
        serve->set_footer("Example: shoal serve whales --listen 0.0.0.0:7777 --secret-file pod.secret");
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
            .stats = stats,
            .commands = commands,
            .extensions = {shoal::OnlineGame{.protocol = protocol(),
                                             .server = add_server,
                                             .client = add_client,
                                             .check_options = check_seats,
                                             .player_noun = "whale",
                                             .can_host = true}}};
}

}  // namespace whales
