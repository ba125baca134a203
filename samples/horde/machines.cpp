#include "machines.hpp"

#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>

#include "effects.hpp"
#include "enemies.hpp"
#include "layout.hpp"
#include "looks.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr float door_speed = 6;
/// The lift waits at each floor, and travels between them, for this long.
constexpr float lift_wait = 2.5F;
constexpr float lift_travel = 2.5F;
/// Where the lift's middle is, seen from its floor.
constexpr vec3 lift_middle{0, -layout::lift_size.y / 2, 0};

Entity spawn_machine(World& world, vec3 place, vec3 size) {
    return world.spawn(Collider{.shape = Shape::box, .layers = layer::scenery}, Body{.kinematic = true}, NavObstacle{},
                       Position{place}, Velocity{}, Scale{size}, look::wood(),
                       LocalToWorld::from(place, no_rotation, size));
}

/// The step from one point towards another, up to a length.
vec3 step_towards(vec3 from, vec3 to, float length) {
    const float distance = glm::distance(from, to);
    return distance > length ? (to - from) * (length / distance) : to - from;
}

void work_door(Query<Door, NavObstacle, const Position, Velocity> doors,
               Query<const Player, const Intent, const Position> players, const EnemyIndex& enemies, const Time& time,
               Commands& commands) {
    doors.each([&](Door& door, NavObstacle& obstacle, const Position& position, Velocity& velocity) {
        bool is_used = false;
        players.each([&](const Player& player, const Intent& intent, const Position& at) {
            is_used = is_used || (intent.use && !player.is_down() && is_at_door(at.value));
        });
        if (is_used && !door.is_broken()) door.is_shut = !door.is_shut;
        if (door.is_shut) {
            door.health -= static_cast<float>(enemies.count_within(layout::doorstep, 1.6F)) * time.dt;
            door.is_shut = !door.is_broken();
            if (door.is_broken()) commands.call([](World& world) { show(world, {EffectKind::sparks, layout::door}); });
        }
        obstacle.enabled = door.is_shut;

        // An open door is inside the wall, and a broken one under the floor.
        const vec3 away = door.is_broken() ? vec3(0, -3.1F, 0) : door.is_shut ? vec3(0) : vec3(-2.9F, 0, 0);
        velocity.value = step_towards(position.value, layout::door + away, door_speed * time.dt) / time.dt;
    });
}

void work_lift(Query<Lift, NavLink, const Position, Velocity> lifts, const Time& time) {
    lifts.each([&](Lift& lift, NavLink& link, const Position& position, Velocity& velocity) {
        constexpr float one_way = lift_wait + lift_travel;
        lift.clock = lift.clock >= 0 && lift.clock < 2 * one_way ? lift.clock + time.dt : 0;
        const float risen = glm::smoothstep(lift_wait, one_way, lift.clock) -
                            glm::smoothstep(one_way + lift_wait, 2 * one_way, lift.clock);
        const float floor = glm::mix(layout::lift.y, layout::upstairs, risen);
        velocity.value = up * ((floor + lift_middle.y - position.value.y) / time.dt);
        // The last to get on needs the time to walk to its place.
        link.enabled = lift.clock < lift_wait - 1;
    });
}

/// Walks the enemies that are on the lift's link onto the platform, carries them, and walks them off at the top.
void ride_lift(Query<With<Lift>, const Position> lifts, Query<NavAgent, Position, Velocity, With<Enemy>> agents,
               const Time& time) {
    lifts.each([&](Entity lift, const Position& middle) {
        const vec3 floor = middle.value - lift_middle;
        const bool is_up = floor.y > layout::upstairs - 0.01F;
        agents.par_each([&](NavAgent& agent, Position& position, Velocity& velocity) {
            if (agent.link != lift) return;
            const vec3 place = is_up ? agent.link_end : floor + level(flat(agent.link_start - layout::lift_entry));
            position.value.y = floor.y;
            const vec3 step = step_towards(position.value, place, agent.speed * time.dt);
            position.value += step;
            velocity.value = step / time.dt;
            if (is_up && glm::distance(position.value, place) < 0.01F) agent.leave_link();
        });
    });
}

}  // namespace

void spawn_machines(World& world) {
    world.add(spawn_machine(world, layout::door, layout::door_size), Door{});
    world.spawn(Doorstep{}, Position{layout::doorstep});

    // The lift is a column that sinks into the ground, so that nobody can get under it.
    const Entity lift = spawn_machine(world, layout::lift + lift_middle, layout::lift_size);
    world.add(lift, Lift{});
    world.add(lift, NavLink{.start = layout::lift_entry, .end = layout::lift_exit, .capacity = 8, .manual = true});
}

void mend_door(World& world) {
    world.query<Door>().each([](Door& door) { door = {}; });
}

bool is_at_door(vec3 position) { return glm::distance(position, layout::door) < 3; }

bool is_in_hall(vec3 position) {
    return position.z < layout::door.z && glm::clamp(position, layout::hall.low, layout::hall.high) == position;
}

void add_machines(App& app) {
    app.add_system("horde.door", work_door);
    app.add_system("horde.lift", work_lift);
    app.add_system("horde.riders", ride_lift);
}

}  // namespace horde
