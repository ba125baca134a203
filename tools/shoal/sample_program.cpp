#include "sample_program.hpp"

#include <shoal/animation.hpp>
#include <shoal/audio.hpp>
#include <shoal/physics.hpp>
#include <shoal/pool.hpp>

#include "boids/boids.hpp"
#include "crowd/crowd.hpp"
#include "danmaku/danmaku.hpp"
#include "games.hpp"
#include "horde/state.hpp"
#include "microworld/player.hpp"
#include "placeholders.hpp"
#include "whales/whales.hpp"

namespace tool {
namespace {

template <class Plugin>
void add(shoal::App& app) {
    app.add_plugin(Plugin{});
}

template <class... Components>
bool has_any(const shoal::World& world) {
    return ((world.query<shoal::With<Components>, shoal::Including<shoal::Prefab>>().count() > 0) || ...);
}

template <class T>
bool has_singleton(const shoal::World& world) {
    return world.has_singleton<T>();
}

std::vector<shoal::Stat> physics_stats(const shoal::World& world) {
    const auto& step = world.singleton<shoal::PhysicsStats>();
    return {{"colliders", step.colliders},
            {"bodies", step.bodies},
            {"awake", step.awake},
            {"contacts", step.contacts},
            {"deepest", static_cast<double>(step.deepest)}};
}

std::vector<shoal::cli::ScenePlugin> scene_plugins() {
    const shoal::Game pool{.name = "pool", .build = add<shoal::PoolPlugin>};
    const shoal::Game animation{.name = "animation", .build = add<shoal::AnimationPlugin>};
    const shoal::Game audio{.name = "audio", .build = add<shoal::AudioPlugin>};
    const shoal::Game physics{.name = "physics", .build = add<shoal::PhysicsPlugin>, .stats = physics_stats};
    return {{pool, has_any<shoal::Pool, shoal::Lifetime, shoal::Spawner>},
            {physics, has_any<shoal::Body, shoal::CharacterController, shoal::Joint>},
            {animation, has_any<shoal::Animator, shoal::BoneAttachment>},
            {audio, has_any<shoal::SoundSource>},
            {boids::game(), has_any<boids::Fish, shoal::Boid>},
            {crowd::game(), has_any<crowd::Character, crowd::Tree, crowd::Wanderer>},
            {danmaku::game(), has_singleton<danmaku::Script>},
            {horde::game(), has_singleton<horde::Siege>, {"animation", "physics"}},
            {microworld::game(), has_any<microworld::Player, shoal::BlockObserver>},
            {whales::game(), has_singleton<whales::Ocean>, {"physics", "boids"}}};
}

}  // namespace

shoal::cli::Program sample_program() {
    shoal::cli::Program program{
        .name = "shoal",
        .description = "Shoal: an engine for games and simulations with very many moving things",
        .title = "Shoal",
        .plugins = scene_plugins()};
#if SHOAL_GRAPHICS
    program.add_placeholders = add_placeholders;
#endif
    return program;
}

}  // namespace tool
