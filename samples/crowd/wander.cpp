#include "crowd/wander.hpp"

#include <shoal/spatial.hpp>

#include <algorithm>

#include "crowd/character.hpp"

namespace crowd {
namespace {

using namespace shoal;

/// How fast a character changes its speed, in metres a second squared, and its heading, in radians a second.
constexpr float acceleration = 2.5F;
constexpr float turning_rate = 2.2F;
/// Characters that are nearer than this to each other step aside, at up to this speed.
constexpr float elbow_room = 0.9F;
constexpr float sidestep_speed = 2;

float towards(float change, float most) { return std::clamp(change, -most, most); }

void wander(Query<Wanderer, Position, Rotation> wanderers, const Crowd& crowd, const Time& time) {
    const float radius = crowd.radius();
    wanderers.par_each([&](Wanderer& wanderer, Position& position, Rotation& rotation) {
        vec3& place = position.value;
        wanderer.patience -= time.dt;
        if (wanderer.patience <= 0) choose_course(wanderer);
        if (place.x * place.x + place.z * place.z > radius * radius)
            wanderer.wanted_heading = math::atan2(-place.x, -place.z);

        wanderer.speed += towards(wanderer.wanted_speed - wanderer.speed, acceleration * time.dt);
        const float gap = std::remainder(wanderer.wanted_heading - wanderer.heading, 2 * math::pi);
        if (const float turn = towards(gap, turning_rate * std::min(wanderer.speed, 1.0F) * time.dt); turn != 0) {
            wanderer.heading = std::remainder(wanderer.heading + turn, 2 * math::pi);
            rotation.value = math::angle_axis(wanderer.heading, {0, 1, 0});
        }
        place += rotation.value * vec3(0, 0, wanderer.speed * time.dt);
    });
}

/// Local avoidance: a system that pushes moving characters away from their neighbours, while standing ones keep their
/// ground. Its members hold nothing from one tick to the next.
class GiveWay {
public:
    void update(Query<const Wanderer, Position> wanderers, const Time& time, const SimdTarget& simd, JobSystem& jobs) {
        places_.resize(wanderers.row_count());
        wanderers.par_each_chunk([&](Chunk chunk, std::span<const Wanderer>, std::span<Position> positions) {
            for (std::size_t row = 0; row < positions.size(); ++row)
                places_[chunk.first + row] = positions[row].value * vec3(1, 0, 1);
        });
        grid_.build(places_, elbow_room, jobs, simd);
        wanderers.par_each(
            [&](const Wanderer& wanderer, Position& position) {
                if (wanderer.speed == 0) return;
                const vec3 own = position.value * vec3(1, 0, 1);
                vec3 push(0);
                grid_.each_within(own, elbow_room, [&](std::uint32_t other) {
                    const vec3 apart = own - places_[other];
                    push += math::normalize_or(apart, vec3(0)) - apart / elbow_room;
                });
                position.value += push * (sidestep_speed * std::min(wanderer.speed, 2.0F) * time.dt);
            },
            512);
    }

private:
    std::vector<vec3> places_;
    NeighborGrid grid_;
};

void animate(Query<Playback, const Wanderer, const Gaits> wanderers) {
    wanderers.par_each([](Playback& playback, const Wanderer& wanderer, const Gaits& gaits) {
        playback.play(playback_for(wanderer.speed, gaits), 0.25F);
    });
}

}  // namespace

Pace pace_of(float speed) { return speed < 0.25F ? Pace::idle : speed < 2.3F ? Pace::walk : Pace::run; }

Playback playback_for(float speed, const Gaits& gaits) {
    const Pace pace = pace_of(speed);
    // A model with no clip for standing just stops.
    if (pace == Pace::idle && gaits.idle != gaits.walk) return {.clip = gaits.idle};
    if (pace == Pace::run && gaits.run != gaits.walk) return {.clip = gaits.run, .speed = speed / running_speed};
    return {.clip = gaits.walk, .speed = speed / walking_speed};
}

void choose_course(Wanderer& wanderer) {
    Random& random = wanderer.random;
    const float mood = random.uniform();
    const float pace = mood < 0.27F ? 0 : mood < 0.8F ? walking_speed : running_speed;
    wanderer.wanted_speed = pace * random.uniform(0.8F, 1.2F);
    wanderer.wanted_heading = wanderer.heading + random.uniform(-1.8F, 1.8F);
    wanderer.patience = random.uniform(2, 8);
}

void add_wandering(App& app) {
    app.add_system("crowd.wander", wander);
    app.schedule().emplace<GiveWay>("crowd.give_way");
    app.add_system("crowd.animate", animate);
}

}  // namespace crowd
