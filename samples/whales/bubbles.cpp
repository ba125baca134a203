#include <shoal/flock.hpp>

#include <bit>

#include "whales/looks.hpp"
#include "whales/systems.hpp"
#include "whales/whales.hpp"

namespace whales {
namespace {

using namespace shoal;

constexpr float puff_interval = 0.2F;
/// Fish fear a column of bubbles as they do a whale. They swim round one column, but a row of columns is a wall.
constexpr Predator column{.radius = 0.4F, .reach = 7, .weight = 30};

void blow(Query<Whale, const Position> pod, const Time& time, Commands& commands) {
    pod.each([&](Whale& whale, const Position& position) {
        whale.since_puff = std::min(whale.since_puff + time.dt, puff_interval);
        if (!whale.blowing || whale.since_puff < puff_interval) return;
        whale.since_puff = 0;
        const vec3 blowhole = position.value + whale.heading() * 2.0F + vec3(0, Whale::girth, 0);
        commands.spawn(Puff{.depth = -blowhole.y}, Position{blowhole}, column, LocalToWorld::from(blowhole),
                       puff_look(), ShaderValues{});
    });
}

void rise(Query<Puff, Position, Predator> puffs, const Time& time, Commands& commands) {
    puffs.each([&](Entity entity, Puff& puff, Position& position, Predator& fright) {
        puff.age += time.dt;
        if (!(puff.bottom() < 0)) return commands.destroy(entity);
        position.value.y = (puff.top() + puff.bottom()) / 2;
        fright.size.y = std::clamp(puff.top() - puff.bottom(), 0.0F, 1000.0F);
    });
}

void splash(Query<Whale, const Position, const Velocity> pod, Query<Splash> splashes, const Time& time,
            Commands& commands) {
    splashes.each([&](Entity entity, Splash& each) {
        each.age += time.dt;
        if (!(each.age < Splash::seconds)) commands.destroy(entity);
    });
    pod.each([&](Whale& whale, const Position& position, const Velocity& velocity) {
        const vec3 nose = position.value + whale.heading() * Whale::to_mouth;
        if (std::exchange(whale.emerged, nose.y > 0) == (nose.y > 0)) return;
        const vec3 place(nose.x, 0, nose.z);
        commands.spawn(Splash{.strength = std::clamp(std::abs(velocity.value.y) / 7, 0.3F, 1.0F)},
                       LocalToWorld::from(place), splash_look(), ShaderValues{});
    });
}

}  // namespace

float enclosure(const World& world, vec3 point) {
    constexpr int sectors = 12;
    constexpr float widest_net = 11;
    unsigned closed = 0;
    world.query<const Puff, const Position>().each([&](const Puff& puff, const Position& position) {
        const vec2 way = chart(position.value - point);
        if (!(glm::dot(way, way) < widest_net * widest_net) || puff.bottom() > point.y + column.reach / 2) return;
        closed |= 1U << static_cast<int>((bearing(way) / (2 * math::pi) + 1) * sectors) % sectors;
    });
    return static_cast<float>(std::popcount(closed)) / sectors;
}

void add_bubbles(App& app) {
    app.add_system("whales.blow", blow);
    app.add_system("whales.rise", rise);
    app.add_system("whales.splash", splash);
}

}  // namespace whales
