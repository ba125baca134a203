#include "corpses.hpp"

#include <shoal/animation.hpp>
#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>

#include "layout.hpp"
#include "looks.hpp"

namespace horde {
namespace {

using namespace shoal;

/// Singleton: the bodies and joints of a corpse, which follow from the character.
struct CorpsePlan {
    static constexpr bool shoal_transient = true;

    RagdollPlan plan;
};

/// How near to a player a corpse must be to become a ragdoll, while none is falling. The more are, the nearer it must
/// be.
constexpr float ragdoll_distance = 18;
/// After this long a ragdoll loses its bodies, and lies as it is.
constexpr float falling_time = 2.2F;
/// A corpse's Position is this far over what it lies on.
constexpr float corpse_lift = 0.12F;

void move_corpses(Query<Corpse, const Fading, Position, Rotation, Velocity> corpses, const Space& space,
                  const Time& time) {
    const auto move = [&](Corpse& corpse, const Fading& fading, Position& position, Rotation& rotation,
                          Velocity& velocity) {
        if (fading.age < 1) rotation.value = math::slerp(rotation.value, corpse.lying, std::min(9 * time.dt, 1.0F));
        if (corpse.has_landed) return;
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

void settle_ragdolls(Query<Corpse, const Fading, const Ragdoll> corpses, Commands& commands) {
    corpses.each([&](Corpse& corpse, const Fading& fading, const Ragdoll& ragdoll) {
        if (fading.age < falling_time || std::exchange(corpse.has_landed, true)) return;
        for (const Ragdoll::Part& part : ragdoll.parts) commands.destroy(part.body);
    });
}

void sink_corpses(Query<const Corpse, const Fading, Position> corpses, const Time& time) {
    corpses.each([&](const Corpse& corpse, const Fading& fading, Position& position) {
        if (corpse.has_landed && fading.span - fading.age < 1) position.value.y -= 0.45F * time.dt;
    });
}

Entity spawn_corpse(World& world, Entity enemy, vec3 place) {
    const Rotation rotation = world.get<const Rotation>(enemy);
    const Scale scale = world.get<const Scale>(enemy);
    return world.spawn(Corpse{world.get<const Enemy>(enemy).breed}, Fading{5}, Position{place}, rotation, scale,
                       look::enemy(), ShaderValues{}, LocalToWorld::from(place, rotation.value, scale.value),
                       OfThisGame{});
}

void topple(World& world, Entity enemy) {
    const vec3 thrown = world.get<const NavAgent>(enemy).knockback;
    const Entity corpse = spawn_corpse(world, enemy, world.get<const Position>(enemy).value + up * 0.3F);
    const quat tip = math::angle_axis(math::pi / 2, math::normalize_or(glm::cross(up, thrown), {1, 0, 0}));
    world.get<Corpse>(corpse).lying = tip * world.get<const Rotation>(enemy).value;
    world.add(corpse, Velocity{thrown + up * 2.0F});
}

/// The legs run on as they did, and the blow throws the rest, the more the higher it is.
void fall(World& world, Entity enemy) {
    const vec3 feet = world.get<const Position>(enemy).value;
    const vec3 thrown = world.get<const NavAgent>(enemy).knockback;
    const Entity corpse = spawn_corpse(world, enemy, feet + up * 0.1F);
    world.add(corpse, Playback(world.get<const Playback>(enemy)));
    const vec3 running = level(flat(world.get<const Velocity>(enemy).value)) / 2.0F;
    make_ragdoll(world, corpse, world.singleton<const CorpsePlan>().plan, running + up * (1 + thrown.y)).require();
    for (const Ragdoll::Part& part : world.get<const Ragdoll>(corpse).parts) {
        const float height = world.get<const Position>(part.body).value.y - feet.y;
        world.get<Velocity>(part.body).value += level(flat(thrown)) * (0.4F + 0.6F * height);
    }
}

}  // namespace

void leave_corpses(World& world, std::span<const Entity> enemies) {
    if (enemies.empty()) return;
    std::vector<std::pair<float, Entity>> by_distance;
    for (const Entity enemy : enemies) {
        float nearest = INFINITY;
        world.query<With<Player>, const Position>().each([&](const Position& player) {
            nearest = std::min(nearest, glm::distance(player.value, world.get<const Position>(enemy).value));
        });
        by_distance.emplace_back(nearest, enemy);
    }
    std::ranges::sort(by_distance, {}, [](const auto& each) { return std::pair(each.first, each.second.index); });

    float room = max_ragdolls;
    world.query<const Corpse, With<Ragdoll>>().each([&](const Corpse& corpse) { room -= corpse.has_landed ? 0 : 1; });
    for (const auto& [distance, enemy] : by_distance) {
        const bool is_near = distance < ragdoll_distance * room / max_ragdolls && world.has<Playback>(enemy) &&
                             world.has<Velocity>(enemy);
        room -= is_near ? 1 : 0;
        (is_near ? fall : topple)(world, enemy);
    }
}

void add_corpses(App& app) {
    const Model& character = **app.world().singleton<Assets>().model(look::enemy().model);
    app.world().set_singleton(
        CorpsePlan{*plan_ragdoll(character, {.layers = layer::corpse, .mask = layer::scenery | layer::fence})});
    app.add_system("horde.corpses", move_corpses);
    app.add_system("horde.settle", settle_ragdolls);
    app.add_system("horde.sink", sink_corpses);
}

}  // namespace horde
