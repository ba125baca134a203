#include "whales/view.hpp"

#include <shoal/net.hpp>
#include <shoal/render.hpp>

#include "whales/view_parts.hpp"

namespace whales {

using namespace shoal;

ShownWhale own_whale(const World& world) {
    ShownWhale own;
    const float behind = world.singleton<Frame>().lag * world.singleton<Time>().dt;
    world.query<const Whale, const Position, const Velocity>().each(
        [&](const Whale& whale, const Position& position, const Velocity& velocity) {
            if (whale.place == world.singleton<LocalPlayer>().place)
                own = {&whale, position.value - velocity.value * behind};
        });
    return own;
}

const Swarm* target_school(const World& world, vec3 from) {
    const Entity hunted = world.singleton<Hunts>().teams.at(world.singleton<LocalPlayer>().place / team_size).prey;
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
    world.singleton<LocalPlayer>().is_human = world.singleton<Window>().on_screen();
    world.singleton<Input>().bind("whales.pause", {"p", "pause", "pad start"}).require();
    // A pause is no part of the game: the app just runs no ticks. The debugger may pause and go on too.
    // Online, nobody waits, so it only frees the mouse and shows the keys.
    const auto pause = [&app](Input& input, const Round& round, LocalPlayer& local, const Client* client) {
        const bool playing = round.stage == Stage::playing;
        if (client) {
            local.paused = playing && local.paused != input.frame("whales.pause").pressed();
            input.captures_mouse =
                local.is_human && playing && !local.paused && client->state() == Client::State::playing;
            return;
        }
        if (playing && input.frame("whales.pause").pressed()) app.set_paused(local.paused = !app.paused());
        local.paused = local.paused && app.paused();
        input.captures_mouse = local.is_human && playing && !app.paused();
    };
    app.add_system("whales.pause", pause).in(groups::initialization).on_main_thread();
    for (const auto add : {add_camera, add_scenery, add_hud, add_notices, add_sounds}) add(app);
    if (world.has_singleton<Client>()) add_outfits(app);
}

}  // namespace whales
