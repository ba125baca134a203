#include <shoal/flock.hpp>
#include <shoal/physics.hpp>

#include "whales/looks.hpp"
#include "whales/seabed.hpp"
#include "whales/systems.hpp"
#include "whales/tally.hpp"

namespace whales {
namespace {

using namespace shoal;

/// Each school adds a square of this side to the sea.
constexpr float school_room = 46;
constexpr float favourite_depth = 12;
/// A school whose fish have a smaller standard deviation in some direction feels squeezed.
constexpr float least_thickness = 1.35F;
/// A school that has lost half its fish is renewed after this many seconds.
constexpr float renewal_seconds = 4;
/// The share of its speed that a fish loses in a second, down to the flock's minimum speed.
constexpr float drag = 1.2F;

/// The best of a few random places for a school: the one that is furthest from any whale or other school.
vec3 quiet_water(World& world, Round& round) {
    vec3 best(0);
    float most_room = -1;
    for (int attempt = 0; attempt < 6; ++attempt) {
        const vec3 corner = vec3(1, 0, 1) * (round.extent - body_radius);
        const vec3 place = round.random.in_box(-corner, corner) - vec3(0, favourite_depth, 0);
        float room = INFINITY;
        world.query<AnyOf<Whale, Swarm>, const Position>().each(
            [&](const Position& other) { room = std::min(room, glm::distance(place, other.value)); });
        if (room > most_room) best = place;
        most_room = std::max(most_room, room);
    }
    return best;
}

/// Brings a school up to its full size, somewhere else. Its survivors swim over to join.
void replenish(World& world, Entity school) {
    Round& round = world.singleton<Round>();
    const vec3 home = quiet_water(world, round);
    Swarm& swarm = world.get<Swarm>(school);
    const std::size_t missing = swarm.full - swarm.size;
    swarm = {.full = swarm.full, .size = swarm.full, .center = home, .yaw = round.random.uniform(-math::pi, math::pi)};
    world.get<Position>(school).value = home;
    const vec3 way = math::direction_of(swarm.yaw, 0);

    const Entity prefab = world.spawn(Prefab{}, Herring{}, Boid{}, InSchool{school}, Position{}, Velocity{way},
                                      Acceleration{}, Rotation{}, Scale{}, LocalToWorld{},
                                      Collider{.radius = Herring::radius, .layers = 0}, herring_look());
    std::vector<Entity> fish(missing);
    world.instantiate(prefab, fish);
    world.destroy(prefab);
    for (const Entity one : fish) {
        const vec3 direction = round.random.direction();
        world.get<Position>(one).value = home + direction * std::sqrt(round.random.uniform(0, 20));
        world.get<Scale>(one).value = vec3(round.random.uniform(0.6F, 0.8F));
    }
}

void replace_the_eaten(World& world) {
    Entity eaten;
    world.query<const Swarm>().each([&](Entity school, const Swarm& swarm) {
        if (swarm.spent > renewal_seconds && swarm.size < swarm.full) eaten = school;
    });
    if (eaten && world.has<Position>(eaten)) replenish(world, eaten);
}

void slow_down(Query<Herring, const Velocity, Acceleration> fish) {
    fish.par_each(
        [](const Velocity& velocity, Acceleration& acceleration) { acceleration.value -= drag * velocity.value; });
}

/// The point that a school swims towards. The school wanders, and heads back from the edge of the sea and to its depth.
vec3 lead(Swarm& swarm, Round& round, float dt) {
    const vec2 place = chart(swarm.center);
    const bool at_edge = std::max(std::abs(place.x), std::abs(place.y)) > round.extent - 2 * body_radius;
    const float homeward = at_edge ? std::clamp(wrapped(bearing(-place) - swarm.yaw), -0.4F, 0.4F) : 0;
    swarm.yaw = wrapped(swarm.yaw + (round.random.uniform(-2, 2) + homeward) * dt);
    const vec2 ahead = way_of(swarm.yaw);
    return swarm.center + vec3(ahead.x, std::clamp(-favourite_depth - swarm.center.y, -1.5F, 1.5F), ahead.y);
}

void count_fish(Query<Herring, const InSchool, const Position, const Velocity> fish, Lookup<const Swarm> swarms,
                Lookup<Tally> tallies) {
    fish.each_chunk([&](const InSchool& in, std::span<const Position> places, std::span<const Velocity> speeds) {
        const Swarm* const swarm = swarms.try_get(in.school);
        Tally* const tally = tallies.try_get(in.school);
        if (swarm && tally) tally->add(swarm->center, places, speeds);
    });
}

/// Sets the lure and the rules of each school by where it is and how hard it is squeezed.
void guide_schools(Query<Swarm, Tally, Position, Lure, FlockSettings> schools, const FlockSettings& at_ease,
                   Round& round, const Time& time) {
    schools.each([&](Swarm& swarm, Tally& counted, Position& ahead, Lure& lure, FlockSettings& rules) {
        const Tally tally = std::exchange(counted, {});
        tally.report(swarm);
        swarm.spent = 2 * swarm.size < swarm.full ? swarm.spent + time.dt : 0;

        // A school that is squeezed thin balls up: it forgets where it was going, and draws in what sticks out. Its
        // fish also jostle, since separation is a mean and does not grow with the crowd by itself.
        const float squeeze = std::max(1 - tally.thickness() / least_thickness, 0.0F);
        const float fright = std::min(4 * squeeze, 1.0F);
        ahead.value = glm::mix(lead(swarm, round, time.dt), swarm.center, fright);
        lure.radius = glm::mix(3.5F, 2.8F, fright);
        lure.weight = glm::mix(4.0F, 45.0F, fright);
        rules = at_ease;
        rules.separation_weight = std::min(at_ease.separation_weight + 350 * squeeze, 1e4F);
    });
}

}  // namespace

void spawn_schools(World& world) {
    const int fish = world.singleton<const Ocean>().fish;
    const int schools = (fish + Swarm::largest - 1) / Swarm::largest;
    const float extent = school_room / 2 * std::sqrt(static_cast<float>(std::max(schools, 4)));
    world.singleton<Round>().extent = extent;
    world.set_singleton(Confines{{-extent, highest_bed, -extent}, {extent, -0.15F, extent}});

    // A world keeps every value of InSchool that it has seen, so the schools of the last round serve again.
    std::vector<Entity> kept;
    world.query<With<Swarm>>().each([&](Entity school) { kept.push_back(school); });
    for (; std::ssize(kept) > schools; kept.pop_back()) world.destroy(kept.back());
    for (int i = 0; i < schools; ++i) {
        const Entity school = i < std::ssize(kept) ? kept[i] : world.spawn();
        world.add(school, Swarm{.full = static_cast<std::uint32_t>((fish + i) / schools)});
        world.add(school, Lure{.school = school});
        world.add(school, world.singleton<const FlockSettings>());
        world.add<Tally>(school);
        world.add<Position>(school);
        replenish(world, school);
    }
}

void add_schools(App& app) {
    app.add_system("whales.drag", slow_down);
    app.add_system("whales.count", count_fish);
    app.add_system("whales.guide", guide_schools);
    app.add_system("whales.replenish", replace_the_eaten);
}

}  // namespace whales
