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

void show(World& world, const Effect& effect) {
    const float span = effect.kind == EffectKind::tracer ? 0.1F : effect.kind == EffectKind::blast ? 1.6F : 0.45F;
    world.spawn(effect, Fading{span}, OfThisGame{});
}

void add_effects(App& app) { app.add_system("horde.fade", fade); }

}  // namespace horde
