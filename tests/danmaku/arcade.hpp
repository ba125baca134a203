#pragma once

#include <shoal/scene.hpp>

#include "danmaku/danmaku.hpp"
#include "support/checks.hpp"

namespace danmaku {

/// How an Arcade is set up.
struct ArcadeOptions {
    std::string scene = std::string(scene_text());
    std::vector<shoal::Assignment> settings = {};
    int threads = 1;
    shoal::SimdTarget simd = {};
};

/// A game, which the autopilot plays until `sit_down`.
struct Arcade {
    explicit Arcade(const ArcadeOptions& options = {}) : app({.threads = options.threads}) {
        world.set_singleton(options.simd);
        app.add_plugin(Plugin{});
        const shoal::Result<shoal::Scene> scene = shoal::Scene::parse(options.scene, "a.toml");
        status = scene ? scene->add_to(app, {.settings = options.settings}) : scene.error();
    }

    void play(int ticks) {
        ASSERT_TRUE(status) << status.error().message;
        for (int tick = 0; tick < ticks; ++tick) app.tick();
    }

    /// Takes the keys, and starts a game in one tick.
    void sit_down() {
        world.singleton<LocalPlayer>().is_human = true;
        hold("enter", 1);
    }

    void hold(std::string_view key, int ticks) {
        world.singleton<shoal::Input>().feed(key, 1);
        play(ticks);
        world.singleton<shoal::Input>().feed(key, 0);
    }

    Game& game() { return world.singleton<Game>(); }
    Player& player() { return world.singleton<Player>(); }
    BulletCounts bullets() const { return count_bullets(world); }

    shoal::App app;
    shoal::World& world = app.world();
    shoal::Status status;
};

}  // namespace danmaku
