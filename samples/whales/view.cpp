#include "whales/view.hpp"

#include <shoal/net.hpp>
#include <shoal/render.hpp>

#include "whales/view_parts.hpp"

namespace whales {

using namespace shoal;

Sighting own_whale(const World& world) {
    Sighting own;
    const float behind = world.singleton<Frame>().lag * world.singleton<Time>().dt;
    world.query<const Whale, const Position, const Velocity>().each(
        [&](const Whale& whale, const Position& position, const Velocity& velocity) {
            if (whale.place == world.singleton<Station>().place)
                own = {&whale, position.value - velocity.value * behind};
        });
    return own;
}

const Swarm* quarry(const World& world, vec3 from) {
    const Entity hunted = world.singleton<Hunts>().teams.at(world.singleton<Station>().place / team_size).prey;
    const Swarm* best = nullptr;
    float least = INFINITY;
    world.query<const Swarm>().each([&](Entity school, const Swarm& swarm) {
        const float distance = glm::distance(from, swarm.center) / (school == hunted ? 3.0F : 1.0F);
        if (distance < least) best = &swarm;
        least = std::min(least, distance);
    });
    return best;
}

void View::build(App& app) {
    World& world = app.world();
    world.singleton<Station>().manned = world.singleton<Window>().on_screen();
    world.singleton<Input>().bind("whales.pause", {"p", "pause", "pad start"}).require();
    // A pause is no part of the game: the app just runs no ticks. The debugger may pause and go on too.
    // Online, nobody waits, so it only frees the mouse and shows the keys.
    const auto pause = [&app](Input& input, const Round& round, Station& station, const Client* client) {
        const bool playing = round.stage == Stage::playing;
        if (client) {
            station.paused = playing && station.paused != input.frame("whales.pause").pressed();
            input.captures_mouse =
                station.manned && playing && !station.paused && client->state() == Client::State::playing;
            return;
        }
        if (playing && input.frame("whales.pause").pressed()) app.set_paused(station.paused = !app.paused());
        station.paused = station.paused && app.paused();
        input.captures_mouse = station.manned && playing && !app.paused();
    };
    app.add_system("whales.pause", pause).in(groups::initialization).on_main_thread();
    for (const auto add : {add_camera, add_scenery, add_hud, add_notices, add_sounds}) add(app);
    if (world.has_singleton<Client>()) add_outfits(app);
}

}  // namespace whales
