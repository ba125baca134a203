#include <shoal/physics.hpp>

#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

/// The depth above which a catch counts as `caught_at_surface`. That is only a statistic: a fish counts the same
/// wherever it is caught.
constexpr float surface_layer = 4;

void credit(Whale& whale, Round& round, float height) {
    ++whale.mouthful;
    if (round.stage != Stage::playing) return;
    ++round.scores.at(whale.place);
    ++round.caught;
    round.caught_at_surface += height > -surface_layer ? 1 : 0;
}

void take_bites(World& world) {
    for (const Bite& bite : world.singleton<const Players>().bites) {
        Whale* const whale = world.try_get<Whale>(bite.whale);
        if (!whale || !world.has<Herring>(bite.fish) || !world.has<Position>(bite.fish)) continue;
        credit(*whale, world.singleton<Round>(), world.get<const Position>(bite.fish).value.y);
        world.destroy(bite.fish);
    }
}

void swallow(EventReader<Collision>& collisions, Lookup<const Mouth> mouths, Lookup<Whale> pod, const Players& players,
             Round& round, Commands& commands) {
    Entity last;
    for (const Collision& touch : collisions.read()) {
        if (!touch.between<Herring, Mouth>() || touch.phase == CollisionPhase::exit) continue;
        Whale* const whale = pod.try_get(mouths[touch.b].whale);
        if (whale && whale->played && players.at(whale->place).remote) continue;
        // The events of one fish come together, and only the first mouth gets it.
        if (std::exchange(last, touch.a) == touch.a) continue;
        commands.destroy(touch.a);
        if (whale) credit(*whale, round, touch.point.y);
    }
}

}  // namespace

void add_feeding(App& app) {
    app.add_system("whales.bites", take_bites);
    add_collisions<Herring, Mouth>(app, "whales.mouths");
    app.add_system("whales.swallow", swallow);
}

}  // namespace whales
