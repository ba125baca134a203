#include "microworld/player.hpp"

#include <shoal/math.hpp>
#include <shoal/transform.hpp>

#include "microworld/microworld.hpp"
#include "microworld/notes.hpp"
#include "microworld/scenarios.hpp"

namespace microworld {
namespace {

using namespace shoal;

constexpr float radians_a_point = 0.0028F;
constexpr float radians_a_second = 2.2F;
constexpr float reach = 9;
constexpr float repeat_seconds = 0.22F;

constexpr float cruising_height = 34;

constexpr std::string_view player_note = "microworld.player";

void bind_controls(Input& input) {
    input.bind("microworld.right", {"d", "-a", "pad left x"}).require();
    input.bind("microworld.forward", {"w", "-s", "pad left y"}).require();
    input.bind("microworld.up", {"space", "-c", "-left ctrl", "pad a", "-pad b"}).require();
    input.bind("microworld.turn", {"-mouse x", "left", "-right", "-pad right x"}).require();
    input.bind("microworld.tilt", {"mouse y", "up", "-down", "pad right y"}).require();
    input.bind("microworld.hurry", {"left shift", "right shift", "pad left stick"}).require();
    input.bind("microworld.fly", {"f", "pad y"}).require();
    input.bind("microworld.dig", {"mouse left", "q", "pad right trigger"}).require();
    input.bind("microworld.place", {"mouse right", "e", "pad left trigger"}).require();
    input.bind("microworld.faster", {"t", "pad x"}).require();
    input.bind("microworld.overlay", {"o", "pad up"}).require();
    input.bind("microworld.cut_away", {"x", "pad down"}).require();
    input.bind("microworld.plot", {"p", "pad right"}).require();
    input.bind("microworld.wheel", {"-wheel"}).require();
    input.bind("microworld.next", {"pad right bumper"}).require();
    input.bind("microworld.previous", {"pad left bumper"}).require();
    for (int slot = 0; slot < 10; ++slot)
        input.bind("microworld.slot" + std::to_string(slot), {std::to_string((slot + 1) % 10)}).require();
}

Controls read_controls(World& world) {
    if (!world.singleton<const LocalState>().manned) return {};
    const auto& input = world.singleton<const Input>();
    const bool faster = input.tick("microworld.faster").pressed();
    if (world.singleton<const LocalState>().cut_away) return {.manned = true, .faster = faster};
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
                                input.tick("microworld.next").presses - input.tick("microworld.previous").presses,
                      .faster = faster};
    for (int slot = 0; slot < 10; ++slot) {
        if (input.tick("microworld.slot" + std::to_string(slot)).pressed()) controls.slot = slot;
    }
    return controls;
}

/// The autopilot: it keeps its heading, and rises over the hills ahead.
void fly_autopilot(Player& player, vec3& feet, const Microworld& settings, const HexWorld& blocks, float dt) {
    player.flying = true;
    player.look = {-math::radians(settings.heading), -0.3F};
    const vec3 ahead = look_direction({player.look.x, 0});
    int ground = 0;
    for (const float metres : {0.0F, 12.0F, 24.0F})
        ground = std::max(ground, surface_layer(blocks, blocks.grid().cell_at(feet + ahead * metres)));
    const vec3 velocity = player.walker.velocity =
        ahead * settings.speed + vec3(0, 2 * (static_cast<float>(ground) + cruising_height - feet.y), 0);
    feet = blocks.grid().wrap(feet + velocity * dt);
}

void steer(Player& player, vec3& feet, const Controls& controls, const HexWorld& blocks, float dt) {
    player.look = player.turned(controls.turn);
    player.flying = player.flying != controls.switch_flying;
    const vec3 ahead = look_direction({player.look.x, 0});
    vec3 wish = ahead * controls.move.z + vec3(-ahead.z, 0, ahead.x) * controls.move.x;
    wish /= std::max(glm::length(wish), 1.0F);
    const vec3 rise(0, controls.move.y, 0);
    if (!player.flying) {
        feet = walk_body(blocks, player_body, player.walker, feet, wish * (controls.hurry ? 9.0F : 5.5F) + rise, dt);
        return;
    }
    vec3& velocity = player.walker.velocity;
    velocity = glm::mix(velocity, (wish + rise) * (controls.hurry ? 50.0F : 14.0F), std::min(dt / 0.15F, 1.0F));
    const Slide slid = slide_body(blocks, player_body, feet, velocity * dt);
    feet = slid.position;
    feet.y = std::min(feet.y, 2.0F * HexGrid::layers);
    if (slid.floor || slid.ceiling) velocity.y = 0;
}

void move_players(Query<Player, Position> players, const Controls& controls, const Microworld& settings,
                  const HexWorld& blocks, const Time& time) {
    players.each([&](Player& player, Position& feet) {
        if (controls.manned) steer(player, feet.value, controls, blocks, time.dt);
        if (!controls.manned && !settings.is_closed()) fly_autopilot(player, feet.value, settings, blocks, time.dt);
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
    const std::vector<BlockKind> kinds = hotbar_kinds(blocks.kinds());
    const auto slots = static_cast<int>(kinds.size());
    players.each([&](Player& player, const Position& feet) {
        const int slot = (controls.slot >= 0 ? controls.slot : player.slot) % slots + controls.scroll % slots;
        player.slot = (slot % slots + slots) % slots;
        player.busy = controls.dig || controls.place ? std::max(player.busy - time.dt, 0.0F) : 0;
        if (player.busy > 0 || !(controls.dig || controls.place)) return;
        if (const BlockHit hit = aim(blocks, feet.value, player.look)) {
            controls.dig ? dig(blocks, hit) : place(blocks, hit, kinds[player.slot], feet.value);
            player.busy = repeat_seconds;
        }
    });
}

/// The player's observer. A closed world is simulated whole, wherever the player is.
BlockObserver observer_for(const Microworld& settings) {
    if (settings.is_closed()) return {.radius = std::clamp(settings.view_radius, 2, 6), .fairy_radius = 2};
    return {.radius = settings.view_radius, .fairy_radius = settings.fairy_radius};
}

void set_range(Query<BlockObserver, With<Player>> observers, const Microworld& settings) {
    observers.each([&](BlockObserver& observer) { observer = observer_for(settings); });
}

/// Stores the player's place in a note of the world. The autopilot's flight is not stored, so the player goes on where
/// they left off.
void note_player(Query<const Player, const Position> players, const Controls& controls, HexWorld& blocks) {
    if (!controls.manned) return;
    players.each([&](const Player& player, const Position& position) {
        const vec3 feet = position.value;
        blocks.set_note(
            player_note,
            NoteWriter()(feet.x, feet.y, feet.z, player.look.x, player.look.y, player.flying, player.slot).text());
    });
}

/// The spawn point: the first open meadow east of the origin.
vec3 player_spawn_point(const HexWorld& blocks) {
    for (int column = 0; column < std::min(blocks.grid().cells().x, 1024); column += 4) {
        const vec3 feet = stand_on(blocks, {column, 0, 0});
        if (blocks.block(blocks.grid().cell_at(feet - vec3(0, 0.5F, 0))).kind() == BlockKind::grass) return feet;
    }
    return stand_on(blocks, ivec3(0));
}

}  // namespace

vec2 Player::turned(vec2 turn) const {
    return {std::remainder(look.x + turn.x, 2 * math::pi), std::clamp(look.y + turn.y, -math::pi / 2, math::pi / 2)};
}

vec3 look_direction(vec2 look) { return math::direction_of(look.x, look.y) * vec3(-1, 1, -1); }

vec2 mouse_turn(const Input& input) {
    return vec2(input.tick("microworld.turn").motion, input.tick("microworld.tilt").motion) * radians_a_point;
}

std::vector<BlockKind> hotbar_kinds(const BlockKinds& kinds) {
    using enum BlockKind;
    std::vector<BlockKind> slots{brick, stone, grass, sand, wood, leaves, glass, water};
    for (const BlockKind kind : kinds.all()) {
        if (static_cast<int>(kind) >= BlockKinds::first_added) slots.push_back(kind);
    }
    slots.insert(slots.end(), {snow, ice, fog});
    return slots;
}

vec3 stand_on(const HexWorld& blocks, ivec3 column) {
    KindSet ground = blocks.kinds().solid();
    ground.bits &= ~KindSet{BlockKind::glass}.bits;
    column.y = surface_layer(blocks, column);
    while (!ground.has(blocks.block(column - ivec3(0, 1, 0)).kind())) --column.y;
    return blocks.grid().center(column) - vec3(0, 0.5F, 0);
}

BlockHit aim(const HexWorld& blocks, vec3 feet, vec2 look) {
    const vec3 eye = feet + vec3(0, eye_height, 0);
    KindSet stops = blocks.kinds().solid() | blocks.kinds().opaque() | blocks.kinds().translucent();
    stops.bits &= ~KindSet{blocks.block(blocks.grid().cell_at(eye)).kind(), BlockKind::rain}.bits;
    return cast_ray(blocks, {eye, look_direction(look)}, reach, stops);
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
    const auto& settings = world.singleton<const Microworld>();
    Player player;
    vec3 feet(0);
    if (!NoteReader(blocks.note(player_note))(feet.x, feet.y, feet.z, player.look.x, player.look.y, player.flying,
                                              player.slot)) {
        player = {.look = {settings.is_closed() ? math::pi : -math::pi / 2, -0.1F}};
        feet = settings.is_closed() ? stand_on(blocks, Scenario::shore) : player_spawn_point(blocks);
    }
    world.spawn(player, Position{blocks.grid().wrap(feet)}, observer_for(settings));
}

}  // namespace microworld
