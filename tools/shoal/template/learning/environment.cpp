// The game as an environment for reinforcement learning.

#include <shoal/gym.hpp>

#include "game.hpp"

using namespace shoal;

/// What the agent observes, in x and z. The hunter and the motes are measured from the ball.
struct Sight {
    vec2 place{0};
    vec2 velocity{0};
    vec2 hunter{0};
    std::array<vec2, mote_count> motes{};
};
SHOAL_REFLECT(Sight, place, velocity, hunter, motes);

Sight look(const World& world, int /*agent*/) {
    const auto flat = [](vec3 value) { return vec2(value.x, value.z); };
    Sight sight;
    world.query<Ball, const Position, const Velocity>().each([&](const Position& position, const Velocity& velocity) {
        sight = {.place = flat(position.value), .velocity = flat(velocity.value)};
    });
    world.query<Hunter, const Position>().each(
        [&](const Position& position) { sight.hunter = flat(position.value) - sight.place; });
    std::size_t next = 0;
    world.query<Mote, const Position>().each(
        [&](const Position& position) { sight.motes.at(next++) = flat(position.value) - sight.place; });
    return sight;
}

Catalog shoal_catalog() {
    const GameTask<Sight, Push> task{
        .observe = look,
        .score = [](const World& world, int /*agent*/) { return world.singleton<Match>().score; },
        .is_over = [](const World& world, int /*agent*/) { return world.singleton<Match>().caught; },
        .observation_ranges = {{"", -2 * reach, 2 * reach}}};
    return Catalog().add("Collect-v0", make_game(), task);
}
