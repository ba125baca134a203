#include "whales/task.hpp"

#include <shoal/learn/nearest.hpp>
#include <shoal/transform/components.hpp>

#include "whales/whales.hpp"

namespace whales {
namespace {

using namespace shoal;

Observation observe_from(const World& world, const Whale& own, vec3 place) {
    const vec2 ahead = way_of(own.yaw);
    const vec2 right(-ahead.y, ahead.x);
    const auto in_frame = [&](vec3 way) {
        return vec3(glm::dot(chart(way), right), way.y, glm::dot(chart(way), ahead));
    };
    const auto sight = [&](auto& nearest, vec3 other, vec3 velocity, float count) {
        nearest.offer(glm::dot(other - place, other - place), {in_frame(other - place), in_frame(velocity), count});
    };

    Nearest<Sighting, 2> schools;
    Nearest<vec3, 1> prey;
    world.query<const Swarm>().each([&](const Swarm& school) {
        sight(schools, school.center, school.drift, static_cast<float>(school.size));
        prey.offer(glm::distance(school.center, place), school.center);
    });
    Nearest<Sighting, 8> fish;
    world.query<const Position, const Velocity, With<Herring>>().each(
        [&](const Position& position, const Velocity& velocity) { sight(fish, position.value, velocity.value, 1); });
    Nearest<Sighting, 3> pod;
    world.query<const Whale, const Position, const Velocity>().each(
        [&](const Whale& whale, const Position& position, const Velocity& velocity) {
            if (whale.place != own.place) sight(pod, position.value, velocity.value, 1);
        });

    const auto& round = world.singleton<Round>();
    const double played = round.stage == Stage::playing ? round.seconds / world.singleton<Ocean>().seconds : 1;
    return {.time_left = static_cast<float>(1 - played),
            .depth = -place.y,
            .pitch = own.pitch,
            .breath = own.breath,
            .can_lunge = own.can_lunge(),
            .enclosure = enclosure(world, prey.items()[0]),
            .schools = schools.items(),
            .fish = fish.items(),
            .pod = pod.items()};
}

Observation observe(const World& world, int agent) {
    Observation observation;
    world.query<const Whale, const Position>().each([&](const Whale& whale, const Position& position) {
        if (whale.place == agent) observation = observe_from(world, whale, position.value);
    });
    return observation;
}

void start_round(App& app, int agents) {
    World& world = app.world();
    world.singleton<Round>().stage = Stage::title;
    for (int agent = 0; agent < agents; ++agent)
        world.singleton<Players>().seat(agent, {.present = true, .start = true});
    app.tick();
}

void take_helm(World& world, int agent, const Helm& helm) {
    world.singleton<Players>().seat(agent, {.present = true, .helm = helm});
}

}  // namespace

GameTask<Observation, Helm> task() {
    return {
        .agents = team_size,
        .min_agents = 1,
        .max_agents = max_whales,
        .ticks_per_step = 6,
        .max_steps = 1'000'000,
        .begin = start_round,
        .act = take_helm,
        .observe = observe,
        .score = [](const World& world, int agent) { return world.singleton<Round>().scores.at(agent); },
        .is_over = [](const World& world, int /*agent*/) { return world.singleton<Round>().stage != Stage::playing; },
        .observation_ranges = {{"", -1000, 1000},
                               {"time_left", 0, 1},
                               {"pitch", -Whale::steepest, Whale::steepest},
                               {"breath", 0, 1},
                               {"enclosure", 0, 1}}};
}

}  // namespace whales
