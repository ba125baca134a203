#include "danmaku/danmaku.hpp"

#include <shoal/pool.hpp>

#include "danmaku/autopilot.hpp"
#include "danmaku/systems.hpp"

namespace danmaku {
namespace {

using namespace shoal;

void bind_actions(Input& input) {
    input.bind("danmaku.right", {"right", "-left", "d", "-a", "pad left x", "pad right", "-pad left"}).require();
    input.bind("danmaku.up", {"up", "-down", "w", "-s", "pad left y", "pad up", "-pad down"}).require();
    input.bind("danmaku.fire", {"z", "space", "pad a"}).require();
    input.bind("danmaku.slow", {"left shift", "right shift", "pad right bumper", "pad right trigger"}).require();
    input.bind("danmaku.bomb", {"x", "pad b"}).require();
    input.bind("danmaku.start", {"enter"}).require();
}

Controls read_controls(const World& world) {
    const auto& input = world.singleton<Input>();
    const auto& local = world.singleton<LocalPlayer>();
    const Action fire = input.tick("danmaku.fire");
    // The menus pause the app, and not the game. But a save may hold a paused game, which then goes on.
    const bool unpauses = world.singleton<Game>().paused();
    if (!local.is_human || local.autopilot) {
        Controls controls = autopilot(world);
        controls.pause = unpauses;
        return controls;
    }
    return {.move = {input.tick("danmaku.right").value, input.tick("danmaku.up").value},
            .fire = fire.held(),
            .slow = input.tick("danmaku.slow").held(),
            .bomb = input.tick("danmaku.bomb").pressed(),
            .start = local.wants_start || fire.pressed() || input.tick("danmaku.start").pressed(),
            .pause = unpauses};
}

}  // namespace

Status Controls::shoal_validate() const {
    if (std::abs(move.x) <= 1 && std::abs(move.y) <= 1) return {};
    return Error{"each part of move must be from -1 to 1"};
}

void Plugin::build(App& app) {
    app.add_plugin(InputPlugin{}).add_plugin(PoolPlugin{});
    World& world = app.world();
    world.set_singleton(Script{});
    world.set_singleton(Game{});
    world.set_singleton(Player{});
    Rules& rules = world.set_singleton(Rules{});
    LocalPlayer& local = world.set_singleton(LocalPlayer{});

    Settings& settings = app.settings();
    settings.add("danmaku.pooled", rules.pooled, "bullets come from pools, and not from instantiate and destroy");
    settings.add("danmaku.stress", rules.stress, 0, 5'000'000, "keeps this many bullets alive, in place of the game");
    settings.add("danmaku.pattern", rules.pattern, "fires the pattern of this name, in place of the game");
    settings.add("danmaku.stage", rules.stage, 1, 256, "the stage that a game starts at");
    settings.add("danmaku.lives", rules.lives, 1, Player::most_in_stock, "the lives that a game starts with");
    settings.add("danmaku.autopilot", local.autopilot, "the autopilot plays in a window too");
    settings.add("danmaku.best_score", local.best_score, 0, INT32_MAX, "the score to beat, from earlier runs");
    settings.add("danmaku.overview", local.overview, "shows the whole field of a stress run");

    bind_actions(world.singleton<Input>());
    app.add_input<Controls>(read_controls);

    app.schedule().add_group(group);
    for (const auto add :
         {add_screens, add_armory, add_ship, add_waves, add_boss, add_flight, add_contacts, add_rewards, add_stress})
        add(app);
}

std::string_view scene_text() {
    return
#include "danmaku.toml.inc"
        ;
}

}  // namespace danmaku
