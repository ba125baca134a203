#include "whales/whales.hpp"

#include <shoal/flock.hpp>
#include <shoal/net/rollback.hpp>
#include <shoal/physics.hpp>

#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

/// How far the mouse moves to put the helm hard over.
constexpr float mouse_travel = 260;
constexpr float dead_zone = 0.12F;
/// A headless client waits this many seconds on the results before it asks for a round, so that people can read them.
/// It never asks on the title.
constexpr double results_wait_seconds = 10;

void bind_actions(Input& input) {
    input.bind("whales.turn", {"d", "-a", "right", "-left", "pad left x", "mouse x"}).require();
    input.bind("whales.climb", {"w", "-s", "up", "-down", "pad left y", "mouse y"}).require();
    input.bind("whales.pace", {"e", "-q", "pad right y"}).require();
    input.bind("whales.blow", {"space", "mouse right", "pad a", "pad left trigger"}).require();
    input.bind("whales.lunge", {"left shift", "right shift", "mouse left", "pad x", "pad right trigger"}).require();
    input.bind("whales.start", {"enter", "keypad enter", "pad a"}).require();
}

/// Keys and sticks take over from the mouse, and centre it.
vec2 read_steering(const PlayerControls& controls, vec2& stick) {
    const Action turn = controls["whales.turn"];
    const Action climb = controls["whales.climb"];
    if (turn.value != 0 || climb.value != 0) {
        stick = vec2(0);
        return {turn.value, climb.value};
    }
    stick = glm::clamp(stick + vec2(turn.motion, climb.motion) / mouse_travel, -1.0F, 1.0F);
    return glm::sign(stick) * glm::clamp((glm::abs(stick) - dead_zone) / (1 - dead_zone), 0.0F, 1.0F);
}

void seat_pilots(const PlayerInputs<Pilot>& pilots, Players& players) {
    for (const PlayerInput<Pilot>& pilot : pilots) {
        if (pilot.present) players.seat(pilot.id, {true, pilot.pressed(&Pilot::start), pilot.input.helm});
    }
}

void meet_the_pod(const RollbackStatus& session, const LocalPlayers& own, LocalPlayer& local) {
    local.crew = session.names;
    local.place = own.first;
}

Pilot read_devices(World& world, const PlayerControls& controls) {
    auto& local = world.singleton<LocalPlayer>();
    if (world.singleton<const Round>().stage != Stage::playing) local.stick = vec2(0);
    vec2 no_mouse(0);
    const Helm helm{.steer = read_steering(controls, controls.local_index == 0 ? local.stick : no_mouse),
                    .pace = controls["whales.pace"].value,
                    .blow = controls["whales.blow"].held(),
                    .lunge = controls["whales.lunge"].held()};
    return {local.is_in_menu ? Helm() : helm, local.wants_start || controls["whales.start"].held()};
}

}  // namespace

Pilot PilotSource::operator()(World& world, const PlayerControls& controls) {
    if (world.singleton<const LocalPlayer>().is_human) return read_devices(world, controls);
    const Round& round = world.singleton<const Round>();
    const bool has_waited = round.stage == Stage::results && round.seconds > results_wait_seconds;
    Pilot pilot{.start = has_waited && world.singleton<const Time>().tick % 30 == 0};
    world.query<const Whale, const Position>().each([&](const Whale& whale, const Position& position) {
        if (whale.place == controls.player) pilot.helm = hunt_alone(world, whale, position.value, hunt_);
    });
    return pilot;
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
    app.add_input<Players>([](World& /*world*/) { return Players(); });
    add_player_input(app, max_whales, [source = PilotSource()](World& now, const PlayerControls& controls) mutable {
        const bool is_seated = now.singleton<const LocalPlayer>().is_human || now.has_singleton<Client>();
        return is_seated ? std::optional(source(now, controls)) : std::nullopt;
    });
    app.add_plugin(RollbackPlugin{{.input = {{.step = 1.0F / 128}}}});
    app.add_system("whales.pod", meet_the_pod).in(groups::initialization).only_if_matched();

    app.add_system("whales.seats", seat_pilots);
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
