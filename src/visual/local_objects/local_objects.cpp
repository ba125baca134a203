#include <shoal/visual/local_objects.hpp>

#include <shoal/simd/target.hpp>
#include <shoal/transform/plugin.hpp>
#include <shoal/visual/plugin.hpp>

#include "visual/animation/playback.hpp"
#include "visual/local_objects/anchors.hpp"
#include "visual/smoothing/transform_history.hpp"

namespace shoal {
namespace {

/// The local world's system "visual.playback", which finds the clips in the Assets of the simulation.
class AdvanceLocalPlaybacks {
public:
    explicit AdvanceLocalPlaybacks(const Assets& assets) : assets_(assets) {}

    void update(Query<Playback, const Look> players, const Time& time, EventWriter<ClipFinished>& events,
                EventWriter<MarkerPassed>& markers) {
        advance_.update(players, assets_, time, events, markers);
    }

private:
    const Assets& assets_;
    detail::AdvancePlaybacks advance_;
};

void destroy_expired(World& objects) {
    std::vector<Entity> expired;
    objects.query<const LocalLifetime, Including<Disabled>>().each([&](Entity object, const LocalLifetime& lifetime) {
        if (lifetime.age > 0 && !(lifetime.age <= lifetime.seconds)) expired.push_back(object);
    });
    for (const Entity object : expired) objects.destroy(object);
}

}  // namespace

LocalObjects::LocalObjects(const World& simulation)
    : app_(std::make_unique<App>(AppOptions{.jobs = &simulation.jobs()})) {
    world().set_singleton(simulation.singleton<SimdTarget>());
    app_->add_plugin(TransformPlugin{});
    app_->schedule().emplace<AdvanceLocalPlaybacks>("visual.playback", simulation.singleton<Assets>()).last();
}

void LocalObjects::update(const World& simulation, LocalObjects& objects) {
    SHOAL_REQUIRE(objects.time_scale >= 0 && objects.time_scale <= 1e6F, "LocalObjects::time_scale cannot be ",
                  objects.time_scale, "; it must be from 0 to 1000000");
    const auto& frame = simulation.singleton<Frame>();
    const float real_seconds = frame.under_way ? static_cast<float>(frame.dt) : 0;
    const float seconds = real_seconds * objects.time_scale;
    World& world = objects.world();
    world.singleton<Time>().dt = seconds;

    destroy_expired(world);
    objects.app_->schedule().run(groups::simulation);
    detail::place_anchored_objects(world, simulation, real_seconds);
    // Objects age after the test for their end, so that each is drawn at least once.
    world.query<LocalLifetime, Including<Disabled>>().each([&](LocalLifetime& lifetime) { lifetime.age += seconds; });
    ++world.singleton<Time>().tick;
    world.collect_garbage();
}

void LocalObjectsPlugin::build(App& app) {
    app.add_plugin(VisualPlugin{});
    World& world = app.world();
    world.set_singleton(LocalObjects(world));
    // An object may be anchored to any entity at any time, and needs that entity's past at once.
    world.singleton<detail::TransformHistory>().track_all();
    app.add_system("visual.local_objects", &LocalObjects::update).in("visual.late").on_main_thread();
}

}  // namespace shoal
