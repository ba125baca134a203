#include "effects.hpp"

#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>

#include "layout.hpp"
#include "looks.hpp"

namespace horde {
namespace {

using namespace shoal;

/// A corpse's Position is this far over what it lies on.
constexpr float corpse_lift = 0.12F;

void move_corpses(Query<Corpse, const Fading, Position, Rotation, Velocity> corpses, const Space& space,
                  const Time& time) {
    const auto move = [&](Corpse& corpse, const Fading& fading, Position& position, Rotation& rotation,
                          Velocity& velocity) {
        if (fading.age < 1) rotation.value = math::slerp(rotation.value, corpse.lying, std::min(9 * time.dt, 1.0F));
        if (corpse.has_landed) {
            if (fading.span - fading.age < 1) position.value.y -= 0.45F * time.dt;
            return;
        }
        velocity.value.y -= 16 * time.dt;
        const vec3 step = velocity.value * time.dt;
        const Hit hit = space.cast_ray({position.value, math::normalize_or(step, -up)},
                                       {.reach = glm::length(step) + corpse_lift, .mask = layer::scenery});
        position.value = hit ? hit.point + hit.normal * corpse_lift : position.value + step;
        if (!hit) return;
        corpse.has_landed = hit.normal.y > 0.5F;
        velocity.value = hit.normal + up * std::min(velocity.value.y, 0.0F);
    };
    corpses.par_each(move, 256);
}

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

void leave_corpse(World& world, Entity enemy) {
    const vec3 place = world.get<const Position>(enemy).value + up * 0.3F;
    const vec3 thrown = world.get<const NavAgent>(enemy).knockback;
    const Rotation rotation = world.get<const Rotation>(enemy);
    const Scale scale = world.get<const Scale>(enemy);
    const quat topple = math::angle_axis(math::pi / 2, math::normalize_or(glm::cross(up, thrown), {1, 0, 0}));
    world.spawn(Corpse{world.get<const Enemy>(enemy).breed, topple * rotation.value}, Fading{5}, Position{place},
                rotation, scale, Velocity{thrown + up * 2.0F}, look::enemy(), ShaderValues{},
                LocalToWorld::from(place, rotation.value, scale.value), OfThisGame{});
}

void add_effects(App& app) {
    app.add_system("horde.corpses", move_corpses);
    app.add_system("horde.fade", fade);
}

}  // namespace horde
