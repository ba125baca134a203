#include "crowd/crowd.hpp"

#include <shoal/scene.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

void add_crowd(App& app, int count) {
    app.add_plugin(crowd::Plugin{});
    const Status added =
        Scene::parse(crowd::scene_text(), "crowd")->add_to(app, {.settings = {{"crowd.count", std::to_string(count)}}});
    ASSERT_TRUE(added) << added.error().message;
}

TEST(Crowd, GivesTheSameBitsOnAnyThreadsAndLanes) {
    const auto hash_with = [](int threads, SimdTarget simd) {
        App app({.threads = threads, .tick_rate = 10});
        app.world().set_singleton(simd);
        add_crowd(app, 4500);
        for (int tick = 0; tick < 12; ++tick) app.tick();
        return app.world().state_hash();
    };
    EXPECT_EQ(hash_with(1, *SimdTarget::named("scalar")), hash_with(3, {}));
}

TEST(Crowd, KeepsToItsFieldOnTheClipsOfItsSpeeds) {
    App app({.threads = 1, .tick_rate = 20});
    add_crowd(app, 150);
    for (int tick = 0; tick < 400; ++tick) app.tick();
    const World& world = app.world();
    const Model& model = **world.singleton<Assets>().model("crowd.character");
    world.query<const crowd::Wanderer, const Playback, const Position>().each(
        [&](const crowd::Wanderer& wanderer, const Playback& playback, const Position& position) {
            EXPECT_EQ(model.clips.at(playback.clip).name, wanderer.speed < 0.25F  ? "Idle"
                                                          : wanderer.speed < 2.3F ? "Walk"
                                                                                  : "Run");
            EXPECT_LT(glm::length(position.value), world.singleton<crowd::Crowd>().radius() + 6);
        });
    const crowd::Stats stats = crowd::measure(world);
    EXPECT_GT(std::min({stats.idle, stats.walking, stats.running}), 10U);
    for (const Clip& clip : model.clips) EXPECT_LE(clip.error, 0.0018F) << clip.name;
}

TEST(Crowd, FindsGaitsByTheirNames) {
    const auto gaits_of = [](std::initializer_list<const char*> names) {
        Model model;
        for (const char* name : names) model.clips.push_back({name});
        const crowd::Gaits gaits = crowd::Gaits::of(model);
        return ivec3(gaits.idle, gaits.walk, gaits.run);
    };
    EXPECT_EQ(gaits_of({"Survey", "Walk", "Run"}), ivec3(0, 1, 2));
    EXPECT_EQ(gaits_of({"Jump", "rig|WALK back", "rig|WALK", "rig|Idle"}), ivec3(3, 2, 2));
    EXPECT_EQ(gaits_of({"clip 0"}), ivec3(0));
}

}  // namespace
