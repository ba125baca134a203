#include "plugins.hpp"

#include <shoal/physics.hpp>
#include <shoal/pool.hpp>

#include <fmt/core.h>

#include "boids/boids.hpp"
#include "boids/view.hpp"
#include "crowd/crowd.hpp"
#include "crowd/view.hpp"
#include "danmaku/danmaku.hpp"
#include "danmaku/view.hpp"
#include "exit.hpp"
#include "microworld.hpp"
#include "microworld/microworld.hpp"
#include "microworld/player.hpp"
#include "microworld/view.hpp"
#include "whales/view.hpp"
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

std::string boids_advice(const shoal::World& world) {
    const auto fish = static_cast<double>(world.query<shoal::Boid>().count());
    const double crowding = boids::crowding(world);
    if (crowding * fish < 1e8 || crowding < 200) return {};
    return fmt::format(
        "each fish starts with about {:.0f} others in range, so ticks will be slow; "
        "--set boids.wall_scale={:.0f} would give them room",
        crowding, std::ceil(world.singleton<shoal::FlockSettings>().neighbor_distance * std::cbrt(1.25 * fish) - 1e-6));
}

std::vector<Stat> boids_stats(const shoal::World& world) {
    const boids::Stats school = boids::measure(world);
    return {{"fish", std::uint64_t{school.fish}},
            {"mean_neighbors", school.mean_neighbors},
            {"mean_speed", school.mean_speed},
            {"polarization", school.polarization}};
}

std::string crowd_advice(const shoal::World& world) {
    const std::string& file = world.singleton<crowd::Crowd>().model;
    if (file.empty() || world.singleton<shoal::Assets>().model(file) || world.query<const crowd::Wanderer>().empty())
        return {};
    return fmt::format("this save needs --set crowd.model={}", file);
}

std::vector<Stat> crowd_stats(const shoal::World& world) {
    const crowd::Stats paces = crowd::measure(world);
    return {{"characters", std::uint64_t{paces.idle + paces.walking + paces.running}},
            {"idle", std::uint64_t{paces.idle}},
            {"walking", std::uint64_t{paces.walking}},
            {"running", std::uint64_t{paces.running}}};
}

bool has_danmaku_script(const shoal::World& world) { return world.has_singleton<danmaku::Script>(); }

std::string danmaku_advice(const shoal::World& world) {
    const auto& script = world.singleton<danmaku::Script>();
    const std::string& name = world.singleton<danmaku::Rules>().pattern;
    if (script.patterns.empty()) return "the scene has no patterns; see shoal run danmaku --print-scene";
    if (name.empty() || danmaku::named(script.patterns, name)) return {};
    return "danmaku.pattern: " + shoal::unknown_name("pattern", name, danmaku::names_in(script.patterns)).message;
}

std::vector<Stat> danmaku_stats(const shoal::World& world) {
    const auto& game = world.singleton<danmaku::Game>();
    const auto& player = world.singleton<danmaku::Player>();
    const danmaku::BulletCounts bullets = danmaku::count_bullets(world);
    const auto whole = [](int count) { return static_cast<std::uint64_t>(count); };
    return {{"score", player.score},          {"best_score", game.best_score},
            {"lives", whole(player.lives)},   {"bombs", whole(player.bombs)},
            {"grazes", player.grazes},        {"hits", player.hits},
            {"stage", whole(game.stage + 1)}, {"bosses_beaten", whole(game.bosses_beaten)},
            {"bullets", bullets.alive},       {"made", bullets.made},
            {"reused", bullets.reused}};
}

bool has_whales(const shoal::World& world) { return world.has_singleton<whales::Ocean>(); }

std::vector<Stat> whales_stats(const shoal::World& world) {
    const auto& round = world.singleton<whales::Round>();
    return {{"caught", round.caught},
            {"caught_at_surface", round.caught_at_surface},
            {"lunges", round.lunges},
            {"round", std::uint64_t{round.number}},
            {"score", round.score()},
            {"best", round.best},
            {"whales", std::uint64_t{world.query<const whales::Whale>().count()}},
            {"fish", std::uint64_t{world.query<whales::Herring>().count()}},
            {"bubbles", std::uint64_t{world.query<const whales::Puff>().count()}}};
}

void add_physics(shoal::App& app) {
    app.add_plugin(shoal::PhysicsPlugin{});
    app.after_each_tick([&world = app.world(), told = std::string()](double /*seconds*/) mutable {
        const std::string& refusal = world.singleton<const shoal::PhysicsStats>().refusal;
        // The wrong value may be another in each tick.
        const std::string_view fault = std::string_view(refusal).substr(0, refusal.find(", not "));
        if (fault.empty() || fault == told) return;
        told = fault;
        remark("physics leaves out " + refusal);
    });
}

std::vector<Stat> physics_stats(const shoal::World& world) {
    const auto& step = world.singleton<shoal::PhysicsStats>();
    return {{"colliders", step.colliders},
            {"bodies", step.bodies},
            {"awake", step.awake},
            {"contacts", step.contacts},
            {"deepest", static_cast<double>(step.deepest)}};
}

constexpr NamedPlugin all_plugins[] = {
    {.name = "pool", .build = add<shoal::PoolPlugin>, .is_used = has_any<shoal::Pool, shoal::Lifetime, shoal::Spawner>},
    {.name = "physics", .build = add_physics, .is_used = has_any<shoal::Body, shoal::Joint>, .stats = physics_stats},
    {.name = "boids",
     .build = add<boids::Plugin>,
     .is_used = has_any<boids::Fish, shoal::Boid>,
     .scene_text = boids::scene_text,
#if SHOAL_GRAPHICS
     .build_view = add<boids::View>,
#endif
     .advice = boids_advice,
     .stats = boids_stats},
    {.name = "crowd",
     .build = add<crowd::Plugin>,
     .is_used = has_any<crowd::Character, crowd::Tree, crowd::Wanderer>,
     .scene_text = crowd::scene_text,
#if SHOAL_GRAPHICS
     .build_view = add<crowd::View>,
#endif
     .advice = crowd_advice,
     .stats = crowd_stats},
    {.name = "danmaku",
     .build = add<danmaku::Plugin>,
     .is_used = has_danmaku_script,
     .scene_text = danmaku::scene_text,
#if SHOAL_GRAPHICS
     .build_view = add<danmaku::View>,
#endif
     .advice = danmaku_advice,
     .stats = danmaku_stats},
    {.name = "microworld",
     .build = add<microworld::Plugin>,
     .is_used = has_any<microworld::Player, shoal::BlockObserver>,
     .scene_text = microworld::scene_text,
     .open = open_microworld,
     .close = close_microworld,
     .save = microworld::save,
     .resume = microworld::resume,
#if SHOAL_GRAPHICS
     .build_view = add<microworld::View>,
#endif
     .advice = microworld_advice,
     .stats = microworld_stats},
    {.name = "whales",
     .build = add<whales::Plugin>,
     .is_used = has_whales,
     .scene_text = whales::scene_text,
#if SHOAL_GRAPHICS
     .build_view = add<whales::View>,
#endif
     .stats = whales_stats,
     .covers = {"physics", "boids"}},
};

}  // namespace

std::span<const NamedPlugin> named_plugins() { return all_plugins; }

}  // namespace tool
