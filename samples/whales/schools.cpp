#include <shoal/flock.hpp>
#include <shoal/physics.hpp>
#include <shoal/visual.hpp>

#include "whales/seabed.hpp"
#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr int school_size = 500;
/// Each school adds a square of this side to the sea.
constexpr float school_room = 46;
constexpr float favourite_depth = 12;
/// A fish that is further than this from the middle of its school is a stray.
constexpr float body_radius = 9;
/// A school whose fish have a smaller standard deviation in some direction feels squeezed.
constexpr float least_thickness = 1.35F;
/// A school that has lost half its fish is renewed after this.
constexpr float renewal_seconds = 4;
/// The share of its speed that a fish loses in a second, down to the flock's least.
constexpr float drag = 1.2F;

/// Of a few places, the one that is furthest from any whale or other school.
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
    const vec3 way(way_of(swarm.yaw).x, 0, way_of(swarm.yaw).y);

    const Entity prefab =
        world.spawn(Prefab{}, Herring{}, Boid{}, InSchool{school}, Position{}, Velocity{way}, Acceleration{},
                    Rotation{}, Scale{}, LocalToWorld{}, Collider{.radius = 0.1F, .layers = 0},
                    Look{.model = "whales.herring",
                         .shader = "whales.herring",
                         .shine = 0.8F,
                         .casts_shadow = false,
                         .margin = 0.2F});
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

/// What a sample of a school's fish says of it.
class Tally {
public:
    /// `offset` leads from where the school's middle last was.
    void add(vec3 offset, vec3 velocity) {
        const float squared = glm::dot(offset, offset);
        const float weight = squared < body_radius * body_radius ? 1 : 0.02F;
        offsets_ += offset * weight;
        velocities_ += velocity * weight;
        weights_ += weight;
        if (!(squared < body_radius * body_radius / 4)) return;
        moments_ += vec4(offset * offset, offset.x * offset.z);
        ++core_;
    }

    void locate(Swarm& swarm) const {
        if (weights_ == 0) return;
        swarm.center += offsets_ / weights_;
        swarm.drift = velocities_ / weights_;
    }

    /// The standard deviation of its core, up and down or whichever level way it is thinnest.
    float thickness() const {
        if (core_ < 8) return INFINITY;
        const vec4 mean = moments_ / core_;
        const float level = (mean.x + mean.z - glm::length(vec2(mean.x - mean.z, 2 * mean.w))) / 2;
        return std::sqrt(std::max(std::min(level, mean.y), 0.0F));
    }

private:
    vec3 offsets_{0};
    vec3 velocities_{0};
    float weights_ = 0;
    /// Of xx, yy, zz and xz.
    vec4 moments_{0};
    float core_ = 0;
};

/// Finds where each school is and how hard it is squeezed.
class Census {
public:
    void update(Query<Herring, const InSchool, const Position, const Velocity> fish,
                Query<Swarm, Position, Lure, FlockSettings> schools, Lookup<Swarm> swarms, const FlockSettings& at_ease,
                Round& round, const Time& time) {
        tallies_.clear();
        schools.each([&](Entity school, Swarm& swarm, Position& /*ahead*/, Lure& /*lure*/, FlockSettings& /*rules*/) {
            swarm.size = 0;
            tallies_.resize(std::max<std::size_t>(tallies_.size(), school.index + 1));
        });
        fish.each_chunk(
            [&](const InSchool& in, std::span<const Position> positions, std::span<const Velocity> velocities) {
                Swarm* const swarm = swarms.try_get(in.school);
                if (!swarm || in.school.index >= tallies_.size()) return;
                swarm->size += static_cast<std::uint32_t>(positions.size());
                // The order of the rows has nothing to do with where the fish are, so the last eighth is a fair sample.
                for (std::size_t row = positions.size() * 7 / 8; row < positions.size(); ++row)
                    tallies_[in.school.index].add(positions[row].value - swarm->center, velocities[row].value);
            });
        schools.each([&](Entity school, Swarm& swarm, Position& ahead, Lure& lure, FlockSettings& rules) {
            const Tally& tally = tallies_[school.index];
            tally.locate(swarm);
            swarm.spent = 2 * swarm.size < swarm.full ? swarm.spent + time.dt : 0;

            // A school that is squeezed thin balls up: it forgets where it was going, and draws in what sticks out.
            // Its fish also jostle, since separation is a mean and does not grow with the crowd by itself.
            const float squeeze = std::max(1 - tally.thickness() / least_thickness, 0.0F);
            const float fright = std::min(4 * squeeze, 1.0F);
            ahead.value = glm::mix(lead(swarm, round, time.dt), swarm.center, fright);
            lure.radius = glm::mix(3.5F, 2.8F, fright);
            lure.weight = glm::mix(4.0F, 25.0F, fright);
            rules = at_ease;
            rules.separation_weight = std::min(at_ease.separation_weight + 350 * squeeze, 1e4F);
        });
    }

private:
    /// It wanders, and heads back from the edge of the sea and to its depth.
    static vec3 lead(Swarm& swarm, Round& round, float dt) {
        const vec2 place = chart(swarm.center);
        const bool at_edge = std::max(std::abs(place.x), std::abs(place.y)) > round.extent - 2 * body_radius;
        const float homeward = at_edge ? std::clamp(wrapped(bearing(-place) - swarm.yaw), -0.4F, 0.4F) : 0;
        swarm.yaw = wrapped(swarm.yaw + (round.random.uniform(-2, 2) + homeward) * dt);
        const vec2 ahead = way_of(swarm.yaw);
        return swarm.center + vec3(ahead.x, std::clamp(-favourite_depth - swarm.center.y, -1.5F, 1.5F), ahead.y);
    }

    /// By the index of the school's entity.
    std::vector<Tally> tallies_;
};

}  // namespace

void spawn_schools(World& world) {
    const int fish = world.singleton<const Ocean>().fish;
    const int schools = (fish + school_size - 1) / school_size;
    const float extent = school_room / 2 * std::sqrt(static_cast<float>(std::max(schools, 4)));
    world.singleton<Round>().extent = extent;
    world.set_singleton(Confines{{-extent, highest_bed, -extent}, {extent, -0.15F, extent}});
    for (int i = 0; i < schools; ++i) {
        const Entity school = world.spawn(Swarm{.full = static_cast<std::uint32_t>((fish + i) / schools)}, Position{},
                                          world.singleton<const FlockSettings>());
        world.add(school, Lure{.school = school});
        replenish(world, school);
    }
}

void add_schools(App& app) {
    app.add_system("whales.drag", slow_down);
    app.add_system("whales.census", Census());
    app.add_system("whales.replenish", replace_the_eaten);
}

}  // namespace whales
