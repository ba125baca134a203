#include <shoal/physics.hpp>

#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

/// For the statistics only. A fish counts the same wherever it is caught.
constexpr float surface_layer = 4;

void swallow(EventReader<Collision>& collisions, Lookup<const Mouth> mouths, Lookup<Whale> pod, Round& round,
             Commands& commands) {
    Entity last;
    for (const Collision& touch : collisions.read()) {
        if (!touch.between<Herring, Mouth>() || touch.phase == CollisionPhase::exit) continue;
        // The events of one fish come together, and only the first mouth gets it.
        if (std::exchange(last, touch.a) == touch.a) continue;
        commands.destroy(touch.a);
        Whale* const whale = pod.try_get(mouths[touch.b].whale);
        if (!whale) continue;
        ++whale->mouthful;
        if (round.stage != Stage::playing) continue;
        ++round.scores.at(whale->place);
        ++round.caught;
        round.caught_at_surface += touch.point.y > -surface_layer ? 1 : 0;
    }
}

}  // namespace

void add_feeding(App& app) {
    add_collisions<Herring, Mouth>(app, "whales.mouths");
    app.add_system("whales.swallow", swallow);
}

}  // namespace whales
