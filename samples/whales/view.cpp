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
    for (const auto add : {add_camera, add_scenery, add_hud, add_notices, add_sounds, add_menus}) add(app);
    if (world.has_singleton<Client>()) add_outfits(app);
}

}  // namespace whales
