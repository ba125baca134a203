#include "whales/whales.hpp"

#include <shoal/flock.hpp>
#include <shoal/physics.hpp>

#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

/// How far the mouse moves to put the helm hard over.
constexpr float mouse_travel = 260;
constexpr float dead_zone = 0.12F;

void bind_actions(Input& input) {
    input.bind("whales.turn", {"d", "-a", "right", "-left", "pad left x", "mouse x"}).require();
    input.bind("whales.climb", {"w", "-s", "up", "-down", "pad left y", "mouse y"}).require();
    input.bind("whales.pace", {"e", "-q", "pad right y"}).require();
    input.bind("whales.blow", {"space", "mouse right", "pad a", "pad left trigger"}).require();
    input.bind("whales.lunge", {"left shift", "right shift", "mouse left", "pad x", "pad right trigger"}).require();
    input.bind("whales.start", {"enter", "keypad enter", "pad a"}).require();
}

/// Keys and sticks take over from the mouse, and centre it.
vec2 read_steering(const Input& input, vec2& stick) {
    const Action turn = input.tick("whales.turn");
    const Action climb = input.tick("whales.climb");
    if (turn.value != 0 || climb.value != 0) {
        stick = vec2(0);
        return {turn.value, climb.value};
    }
    stick = glm::clamp(stick + vec2(turn.motion, climb.motion) / mouse_travel, -1.0F, 1.0F);
    return glm::sign(stick) * glm::clamp((glm::abs(stick) - dead_zone) / (1 - dead_zone), 0.0F, 1.0F);
}

Players read_players(World& world) {
    Players players;
    if (const auto& local = world.singleton<const LocalPlayer>(); local.is_human)
        players.seat(local.place, read_local_player(world));
    return players;
}

}  // namespace

Player read_local_player(World& world) {
    auto& local = world.singleton<LocalPlayer>();
    const auto& input = world.singleton<const Input>();
    if (world.singleton<const Round>().stage != Stage::playing) local.stick = vec2(0);
    return {.present = true,
            .start = input.tick("whales.start").pressed(),
            .helm = {.steer = read_steering(input, local.stick),
                     .pace = input.tick("whales.pace").value,
                     .blow = input.tick("whales.blow").held(),
                     .lunge = input.tick("whales.lunge").held()}};
}

void add_basics(App& app) {
    app.add_plugin(InputPlugin{});
    World& world = app.world();
    world.set_singleton(Round{});
    world.set_singleton(Hunts{});
    world.set_singleton(LocalPlayer{});
    world.set_singleton(Ocean{});
    bind_actions(world.singleton<Input>());
}

void Plugin::build(App& app) {
    add_basics(app);
    World& world = app.world();
    auto& ocean = world.singleton<Ocean>();
    Settings& settings = app.settings();
    settings.add("whales.fish", ocean.fish, 0, 1'000'000, "fish in the sea, from the next round on");
    settings.add("whales.bots", ocean.bots, 0, max_bots, "computer whales fill the pod up to this many");
    settings.add("whales.bubbles", ocean.bubbles, "computer whales blow nets, and do not just chase");
    settings.add("whales.seconds", ocean.seconds, 1, 3600, "the length of a round");
    app.add_input<Players>(read_players);

    add_rounds(app);
    add_bots(app);
    add_swimming(app);
    app.add_plugin(PhysicsPlugin{});
    add_bubbles(app);
    add_schools(app);
    app.add_plugin(FlockPlugin{});
    add_feeding(app);
}

std::string_view scene_text() {
    return
#include "whales.toml.inc"
        ;
}

}  // namespace whales
