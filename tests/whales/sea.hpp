#pragma once

#include <shoal/flock.hpp>
#include <shoal/scene.hpp>

#include "support/checks.hpp"
#include "whales/whales.hpp"

namespace whales {

using shoal::Position;

/// How a Sea is set up.
struct SeaOptions {
    int fish = 500;
    int bots = 0;
    bool bubbles = true;
    int seconds = 180;
    std::uint64_t seed = 1;
    int threads = 1;
    shoal::SimdTarget simd = {};
};

/// A game, with nobody at the keys until `sit_down`.
struct Sea {
    explicit Sea(const SeaOptions& options = {}) : app({.threads = options.threads}) {
        world.set_singleton(options.simd);
        app.add_plugin(Plugin{});
        shoal::Scene::parse(scene_text(), "whales.toml")->add_to(app, {.seed = options.seed}).require();
        world.set_singleton(Ocean{options.fish, options.bots, options.bubbles, options.seconds});
    }

    void play(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) app.tick();
    }

    /// Goes through the title, into a round.
    void sit_down() {
        world.singleton<LocalPlayer>().is_human = true;
        play(1);
        hold({"enter"}, 1);
    }

    void hold(const std::vector<std::string_view>& keys, int ticks) {
        for (const std::string_view key : keys) input().feed(key, 1);
        play(ticks);
        for (const std::string_view key : keys) input().feed(key, 0);
    }

    Entity at_place(int place) {
        Entity found;
        world.query<const Whale>().each(
            [&](Entity entity, const Whale& one) { found = one.place == place ? entity : found; });
        return found;
    }

    /// The Swarm of the first school.
    const Swarm& swarm() {
        const Swarm* first = nullptr;
        world.query<const Swarm>().each([&](const Swarm& one) { first = first ? first : &one; });
        return *first;
    }

    Whale& whale() { return world.get<Whale>(at_place(0)); }
    vec3& place() { return world.get<Position>(at_place(0)).value; }
    Round& round() { return world.singleton<Round>(); }
    shoal::Input& input() { return world.singleton<shoal::Input>(); }

    shoal::App app;
    shoal::World& world = app.world();
};

}  // namespace whales
