#include "microworld/player.hpp"

#include <shoal/math.hpp>
#include <shoal/transform.hpp>

#include <sstream>

#include "microworld/microworld.hpp"

namespace microworld {
namespace {

using namespace shoal;

constexpr float radians_a_point = 0.0028F;
constexpr float radians_a_second = 2.2F;
constexpr float reach = 9;
constexpr float repeat_seconds = 0.22F;

// In metres and seconds. A jump clears one layer.
constexpr float gravity = 26;
constexpr float jump_speed = 8.4F;
constexpr float fastest_fall = 60;
constexpr float cruising_height = 34;

constexpr std::string_view player_note = "microworld.player";

using Players = Query<Player, Position, Velocity>;

void bind_controls(Input& input) {
    const auto bind = [&](std::string_view action, const std::vector<std::string>& controls) {
        SHOAL_REQUIRE(input.bind(action, controls), "cannot bind ", action);
    };
    bind("microworld.right", {"d", "-a", "pad left x"});
    bind("microworld.forward", {"w", "-s", "pad left y"});
    bind("microworld.up", {"space", "-c", "-left ctrl", "pad a", "-pad b"});
    bind("microworld.turn", {"-mouse x", "left", "-right", "-pad right x"});
    bind("microworld.tilt", {"mouse y", "up", "-down", "pad right y"});
    bind("microworld.hurry", {"left shift", "right shift", "pad left stick"});
    bind("microworld.fly", {"f", "pad y"});
    bind("microworld.dig", {"mouse left", "q", "pad right trigger"});
    bind("microworld.place", {"mouse right", "e", "pad left trigger"});
    bind("microworld.wheel", {"-wheel"});
    bind("microworld.next", {"pad right bumper"});
    bind("microworld.previous", {"pad left bumper"});
    for (int slot = 0; slot < 10; ++slot)
        bind("microworld.slot" + std::to_string(slot), {std::to_string((slot + 1) % 10)});
}

Controls read_controls(World& world) {
    if (!world.singleton<const Station>().manned) return {};
    const auto& input = world.singleton<const Input>();
    const auto value = [&](std::string_view action) { return input.tick(action).value; };
    const vec2 held_turn(value("microworld.turn"), value("microworld.tilt"));
    Controls controls{.manned = true,
                      .move = {value("microworld.right"), value("microworld.up"), value("microworld.forward")},
                      .turn = mouse_turn(input) + held_turn * radians_a_second * world.singleton<const Time>().dt,
                      .hurry = input.tick("microworld.hurry").held(),
                      .switch_flying = input.tick("microworld.fly").pressed(),
                      .dig = input.tick("microworld.dig").held(),
                      .place = input.tick("microworld.place").held(),
                      .scroll = static_cast<int>(std::lround(input.tick("microworld.wheel").motion)) +
                                input.tick("microworld.next").presses - input.tick("microworld.previous").presses};
    for (int slot = 0; slot < 10; ++slot) {
        if (input.tick("microworld.slot" + std::to_string(slot)).pressed()) controls.slot = slot;
    }
    return controls;
}

/// Closes most of the gap in `seconds`.
template <class T>
T eased(T from, T to, float seconds, float dt) {
    return from + (to - from) * std::min(dt / seconds, 1.0F);
}

/// It keeps its heading, and rises over the hills ahead.
void cruise(Player& player, vec3& feet, vec3& velocity, const Microworld& settings, const HexWorld& blocks, float dt) {
    player.flying = true;
    player.look = {-math::radians(settings.heading), -0.3F};
    const vec3 ahead = way_of({player.look.x, 0});
    int ground = 0;
    for (const float metres : {0.0F, 12.0F, 24.0F})
        ground = std::max(ground, surface_layer(blocks, blocks.grid().cell_at(feet + ahead * metres)));
    velocity = ahead * settings.speed + vec3(0, 2 * (static_cast<float>(ground) + cruising_height - feet.y), 0);
    feet = blocks.grid().wrap(feet + velocity * dt);
}

void walk(Player& player, vec3& feet, vec3& velocity, const Controls& controls, const HexWorld& blocks, float dt) {
    player.look = player.turned(controls.turn);
    player.flying = player.flying != controls.switch_flying;
    const vec3 ahead = way_of({player.look.x, 0});
    vec3 wish = ahead * controls.move.z + vec3(-ahead.z, 0, ahead.x) * controls.move.x;
    wish /= std::max(glm::length(wish), 1.0F);
    const vec3 rise(0, controls.move.y, 0);

    const bool swims = swims_at(blocks, feet);
    if (player.flying) {
        velocity = eased(velocity, (wish + rise) * (controls.hurry ? 50.0F : 14.0F), 0.15F, dt);
    } else if (swims) {
        velocity = eased(velocity, wish * 3.5F + rise * 4.0F - vec3(0, 0.8F, 0), 0.25F, dt);
    } else {
        const float fall = player.on_ground && rise.y > 0.5F ? jump_speed : velocity.y - gravity * dt;
        velocity = eased(velocity, wish * (controls.hurry ? 9.0F : 5.5F), player.on_ground ? 0.07F : 0.2F, dt);
        velocity.y = std::max(fall, -fastest_fall);
    }

    const Slide slid = slide(blocks, player_body, feet, velocity * dt);
    feet = slid.position;
    feet.y = std::min(feet.y, 2.0F * HexGrid::layers);
    player.on_ground = slid.floor;
    if (slid.floor || slid.ceiling) velocity.y = 0;

    // The land is all steps, so it hops up any that it walks into, and out of the water.
    if (player.flying || !slid.wall || !(slid.floor || swims)) return;
    const auto is_clear = [&](float lift) {
        const Slide lifted = slide(blocks, player_body, feet, {0, lift, 0});
        return !slide(blocks, player_body, lifted.position, wish * 0.3F).wall;
    };
    if (!is_clear(0) && is_clear(swims ? 1.9F : 1.1F)) velocity.y = jump_speed;
}

void move_players(Players players, const Controls& controls, const Microworld& settings, const HexWorld& blocks,
                  const Time& time) {
    players.each([&](Player& player, Position& feet, Velocity& velocity) {
        controls.manned ? walk(player, feet.value, velocity.value, controls, blocks, time.dt)
                        : cruise(player, feet.value, velocity.value, settings, blocks, time.dt);
    });
}

void dig(HexWorld& blocks, const BlockHit& hit) {
    if (hit.block.kind() != BlockKind::bedrock)
        blocks.set(hit.cell, blocks.kinds().block(BlockKind::air).with_celsius(hit.block.celsius()));
}

void place(HexWorld& blocks, const BlockHit& hit, BlockKind kind, vec3 feet) {
    const KindSet solid = blocks.kinds().solid();
    const ivec3 cell = blocks.grid().neighbor(hit.cell, hit.side);
    if (!solid.has(blocks.block(cell).kind()) && !(solid.has(kind) && overlaps(blocks.grid(), player_body, feet, cell)))
        blocks.set(cell, blocks.kinds().block(kind));
}

void use_hands(Query<Player, const Position> players, const Controls& controls, HexWorld& blocks, const Time& time) {
    const std::vector<BlockKind> kinds = palette(blocks.kinds());
    const auto slots = static_cast<int>(kinds.size());
    players.each([&](Player& player, const Position& feet) {
        const int slot = (controls.slot >= 0 ? controls.slot : player.slot) % slots + controls.scroll % slots;
        player.slot = (slot % slots + slots) % slots;
        player.busy = controls.dig || controls.place ? std::max(player.busy - time.dt, 0.0F) : 0;
        if (player.busy > 0 || !(controls.dig || controls.place)) return;
        if (const std::optional<BlockHit> hit = aim(blocks, feet.value, player.look)) {
            controls.dig ? dig(blocks, *hit) : place(blocks, *hit, kinds[player.slot], feet.value);
            player.busy = repeat_seconds;
        }
    });
}

void set_range(Query<BlockObserver, With<Player>> observers, const Microworld& settings) {
    observers.each([&](BlockObserver& observer) { observer.radius = settings.view_radius; });
}

/// A flight with nobody at the controls does not move where they left off.
void note_player(Query<const Player, const Position> players, const Controls& controls, HexWorld& blocks) {
    if (!controls.manned) return;
    players.each([&](const Player& player, const Position& position) {
        std::ostringstream text;
        text.imbue(std::locale::classic());
        text.precision(9);
        for (const float number : {position.value.x, position.value.y, position.value.z, player.look.x, player.look.y})
            text << number << ' ';
        text << player.flying << ' ' << player.slot;
        blocks.set_note(player_note, text.view());
    });
}

/// The first open meadow east of the origin.
vec3 first_standpoint(const HexWorld& blocks) {
    const auto on_ground = [&](int column) { return ivec3(column, surface_layer(blocks, {column, 0, 0}), 0); };
    for (int column = 0; column < std::min(blocks.grid().cells().x, 1024); column += 4) {
        const ivec3 cell = on_ground(column);
        if (blocks.block(cell - ivec3(0, 1, 0)).kind() == BlockKind::grass)
            return blocks.grid().center(cell) - vec3(0, 0.5F, 0);
    }
    return blocks.grid().center(on_ground(0));
}

}  // namespace

vec2 Player::turned(vec2 turn) const {
    return {std::remainder(look.x + turn.x, 2 * math::pi), std::clamp(look.y + turn.y, -math::pi / 2, math::pi / 2)};
}

vec3 way_of(vec2 look) {
    return {-math::sin(look.x) * math::cos(look.y), math::sin(look.y), -math::cos(look.x) * math::cos(look.y)};
}

vec2 mouse_turn(const Input& input) {
    return vec2(input.tick("microworld.turn").motion, input.tick("microworld.tilt").motion) * radians_a_point;
}

std::vector<BlockKind> palette(const BlockKinds& kinds) {
    using enum BlockKind;
    std::vector<BlockKind> slots{brick, stone, grass, sand, wood, leaves, glass, water};
    for (const BlockKind kind : kinds.all()) {
        if (static_cast<int>(kind) >= BlockKinds::first_added) slots.push_back(kind);
    }
    slots.insert(slots.end(), {snow, ice, fog});
    return slots;
}

bool swims_at(const HexWorld& blocks, vec3 feet) {
    return blocks.block(blocks.grid().cell_at(feet + vec3(0, 0.6F, 0))).kind() == BlockKind::water;
}

std::optional<BlockHit> aim(const HexWorld& blocks, vec3 feet, vec2 look) {
    const vec3 eye = feet + vec3(0, eye_height, 0);
    KindSet stops = blocks.kinds().solid() | blocks.kinds().opaque() | blocks.kinds().translucent();
    stops.bits &= ~KindSet{blocks.block(blocks.grid().cell_at(eye)).kind()}.bits;
    return cast_ray(blocks, {eye, way_of(look)}, reach, stops);
}

void add_player(App& app) {
    app.add_plugin(InputPlugin{});
    bind_controls(app.world().singleton<Input>());
    app.add_input<Controls>(read_controls);
    app.add_system("microworld.move", move_players);
    app.add_system("microworld.hands", use_hands);
    app.add_system("microworld.range", set_range);
    app.add_system("microworld.note", note_player);
}

void spawn_player(World& world) {
    const auto& blocks = world.singleton<const HexWorld>();
    Player player;
    vec3 feet(0);
    std::istringstream text(blocks.note(player_note));
    text.imbue(std::locale::classic());
    if (!(text >> feet.x >> feet.y >> feet.z >> player.look.x >> player.look.y >> player.flying >> player.slot)) {
        player = {.look = {-math::pi / 2, -0.1F}};
        feet = first_standpoint(blocks);
    }
    world.spawn(player, Position{blocks.grid().wrap(feet)}, Velocity{},
                BlockObserver{world.singleton<const Microworld>().view_radius});
}

}  // namespace microworld
