#include "effects.hpp"

namespace horde {
namespace {

using namespace shoal;

void fade(Query<Fading> all, const Time& time, Commands& commands) {
    all.each([&](Entity entity, Fading& fading) {
        fading.age += time.dt;
        if (!(fading.age < fading.span)) commands.destroy(entity);
    });
}

}  // namespace

void show(World& world, Effect effect) {
    effect.tick = world.singleton<const Time>().tick;
    send_event(world, effect);
}

void add_effects(App& app) { app.add_system("horde.fade", fade); }

}  // namespace horde
