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
#include "microworld.hpp"
#include "microworld/microworld.hpp"
#include "microworld/player.hpp"
#include "microworld/view.hpp"
#include "online.hpp"
#include "runner/exit.hpp"
#include "stand_ins.hpp"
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
    return {{"fish", school.fish},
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
    return {{"characters", paces.idle + paces.walking + paces.running},
            {"idle", paces.idle},
            {"walking", paces.walking},
            {"running", paces.running}};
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
    return {{"score", player.score},    {"best_score", game.best_score},
            {"lives", player.lives},    {"bombs", player.bombs},
            {"grazes", player.grazes},  {"hits", player.hits},
            {"stage", game.stage + 1},  {"bosses_beaten", game.bosses_beaten},
            {"bullets", bullets.alive}, {"made", bullets.made},
            {"reused", bullets.reused}};
}

void add_whales(shoal::App& app) {
    app.add_plugin(whales::Plugin{});
    add_net_settings(app, true);
}

bool has_whales(const shoal::World& world) { return world.has_singleton<whales::Ocean>(); }

std::vector<Stat> whales_stats(const shoal::World& world) {
    const auto& round = world.singleton<whales::Round>();
    std::vector<Stat> stats{{"caught", round.caught},
                            {"caught_at_surface", round.caught_at_surface},
                            {"lunges", round.lunges},
                            {"round", round.number},
                            {"score", round.score()},
                            {"best", round.best},
                            {"whales", world.query<const whales::Whale>().count()},
                            {"fish", world.query<whales::Herring>().count()},
                            {"bubbles", world.query<const whales::Puff>().count()}};
    std::ranges::copy(net_stats(world), std::back_inserter(stats));
    return stats;
}

void add_physics(shoal::App& app) {
    app.add_plugin(shoal::PhysicsPlugin{});
    app.after_each_tick([&world = app.world(), told = std::string()](double /*seconds*/) mutable {
        const std::string& problem = world.singleton<const shoal::PhysicsStats>().problem;
        // The wrong value may be another in each tick.
        const std::string_view fault = std::string_view(problem).substr(0, problem.find(", not "));
        if (fault.empty() || fault == told) return;
        told = fault;
        remark("physics leaves out " + problem);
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

std::vector<NamedPlugin> all_plugins() {
    return {
        {.name = "pool",
         .build = add<shoal::PoolPlugin>,
         .is_used = has_any<shoal::Pool, shoal::Lifetime, shoal::Spawner>},
        {.name = "physics",
         .build = add_physics,
         .is_used = has_any<shoal::Body, shoal::Joint>,
         .stats = physics_stats},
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
         .build = add_whales,
         .is_used = has_whales,
         .scene_text = whales::scene_text,
#if SHOAL_GRAPHICS
         .build_view = add<whales::View>,
#endif
         .stats = whales_stats,
         .covers = {"physics", "boids"}},
    };
}

}  // namespace

const Program& shoal_program() {
    static const Program program{.plugins = all_plugins(),
#if SHOAL_GRAPHICS
                                 .add_stand_ins = add_stand_ins
#endif
    };
    return program;
}

}  // namespace tool
