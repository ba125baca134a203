#include <shoal/net/rollback.hpp>

#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"
#include "machines.hpp"
#include "players.hpp"
#include "view_parts.hpp"
#include "waves.hpp"

namespace horde {
namespace {

using namespace shoal;
using std::to_string;

constexpr vec4 panel{0.03F, 0.04F, 0.06F, 0.65F};
constexpr vec4 trough{0.16F, 0.16F, 0.18F, 1};
constexpr vec4 gold{1, 0.84F, 0.45F, 1};
constexpr vec4 blood{0.85F, 0.12F, 0.1F, 1};
constexpr vec4 pale{0.88F, 0.88F, 0.9F, 1};
constexpr vec2 centered{0.5F, 0.5F};

void draw_bar(Canvas& canvas, vec2 corner, vec2 size, float share, vec4 color) {
    canvas.rectangle(corner, corner + size, trough);
    canvas.rectangle(corner, corner + size * vec2(std::clamp(share, 0.0F, 1.0F), 1), color);
}

void draw_health(Canvas& canvas, vec2 corner, vec2 size, const Player& player) {
    const float share = player.health / Player::full_health;
    draw_bar(canvas, corner, size, share, share < 0.35F ? blood : vec4(seat_colors[player.seat], 1));
}

void draw_wave(Canvas& canvas, const Rules& rules, const Siege& siege) {
    const float middle = canvas.size().x / 2;
    const std::string wave = "WAVE " + to_string(siege.wave);
    const std::string from =
        siege.wave >= full_wave ? "from all sides" : "from the " + std::string(side_of(siege.wave).name);
    const std::string count = rules.peaceful                  ? to_string(siege.arrived) + " have arrived"
                              : siege.phase == Phase::respite ? from
                                                              : to_string(siege.attackers) + " attacking";
    canvas.rectangle({middle - 110, 14}, {middle + 110, 82}, panel);
    canvas.text(rules.peaceful ? "PEACE" : wave, {middle, 35}, {.size = 32, .color = gold, .anchor = centered});
    canvas.text(count, {middle, 63}, {.size = 19, .color = pale, .anchor = centered});
    if (rules.peaceful || siege.phase == Phase::lost) return;

    const bool is_respite = siege.phase == Phase::respite;
    draw_bar(canvas, {middle - 110, 78}, {220, 4}, 1 - siege.clock / (is_respite ? respite_time : longest_assault),
             is_respite ? gold : blood);
    if (siege.clock > 3) return;
    const vec4 fading(vec3(gold), std::min(3 - siege.clock, 1.0F));
    canvas.text(is_respite ? "The keep holds" : "They come " + from, {middle, 170},
                {.size = 48, .color = fading, .anchor = centered});
}

void draw_inventory(const World& world, Canvas& canvas, Entity self, const Player& player) {
    const vec2 corner(20, canvas.size().y - 160);
    canvas.rectangle(corner, corner + vec2(300, 122), panel);
    draw_health(canvas, corner + 10.0F, {280, 24}, player);
    for (const Item item : {Item::bullets, Item::grenades, Item::medkits}) {
        const auto row = static_cast<std::size_t>(item);
        const vec2 at = corner + vec2(10, 44 + 25 * row);
        const vec4 color(item_colors[row], 1);
        const ItemTraits& traits = traits_of(item);
        const std::uint32_t count = count_held(world, self, item);
        canvas.text(traits.name, at, {.size = 18, .color = count > 0 ? pale : blood});
        if (item == Item::bullets) {
            draw_bar(canvas, at + vec2(92, 3), {140, 13}, static_cast<float>(count) / static_cast<float>(traits.limit),
                     color);
        } else {
            for (std::uint32_t i = 0; i < traits.limit; ++i)
                draw_bar(canvas, at + vec2(92 + 18 * i, 3), {14, 13}, i < count ? 1 : 0, color);
        }
        canvas.text(to_string(count), at + vec2(280, 0), {.size = 18, .color = color, .anchor = {1, 0}});
    }
}

/// A row for each player, and a bar and a name over each friend.
void draw_team(const World& world, Canvas& canvas) {
    const auto& camera = world.singleton<Camera>();
    const auto* const online = world.try_singleton<RollbackStatus>();
    world.query<const Player, const Position>().each([&](Entity entity, const Player& player,
                                                         const Position& position) {
        const vec2 row(canvas.size().x - 220, canvas.size().y - 160 + static_cast<float>(30 * player.seat));
        canvas.rectangle(row, row + vec2(200, 30), panel);
        draw_health(canvas, row + 10.0F, {80, 10}, player);
        canvas.text(to_string(player.kills) + " slain", row + vec2(190, 15),
                    {.size = 17, .color = player.seat == own_seat(world) ? gold : pale, .anchor = {1, 0.5F}});

        const std::optional<LocalToWorld> shown = shown_transform(world, entity);
        const vec3 over = camera.project((shown ? shown->value[3] : position.value) + up * 1.3F, canvas.size());
        if (player.seat == own_seat(world) || !(over.z > 0)) return;
        if (online && !player.is_down())
            canvas.text(online->names.at(player.seat), vec2(over) - vec2(0, 6),
                        {.size = 16, .color = pale, .anchor = {0.5F, 1}});
        if (!player.is_down()) return draw_health(canvas, vec2(over) - vec2(18, 4), {36, 4}, player);
        canvas.text("HELP", vec2(over), {.size = 18, .color = vec4(seat_colors[player.seat], 1), .anchor = {0.5F, 1}});
        draw_bar(canvas, vec2(over) - vec2(18, 0), {36, 4}, player.revived / Player::revive_time, pale);
    });
}

/// The crosshair opens with a shot and reddens with a hit, and the edges of the picture redden with a wound.
void draw_feedback(Canvas& canvas, const Player& player) {
    const vec2 size = canvas.size();
    const float pain = player.is_down() ? 0.6F : 1 - player.since_wound / 0.5F;
    for (int band = 1; pain > 0 && band <= 8; ++band) {
        const auto width = static_cast<float>(9 * band);
        const vec4 color(vec3(blood), 0.09F * pain);
        canvas.rectangle(vec2(0), {size.x, width}, color);
        canvas.rectangle({0, size.y - width}, size, color);
        canvas.rectangle({0, width}, {width, size.y - width}, color);
        canvas.rectangle({size.x - width, width}, size - vec2(0, width), color);
    }
    if (player.is_down()) return;
    const float gap = player.since_shot < 0.05F ? 13 : 10;
    for (const vec2 way : {vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1)}) {
        const vec2 at = size / 2.0F + way * gap;
        const vec2 half = 1.0F + glm::abs(way) * 3.5F;
        canvas.rectangle(at - half - 1.0F, at + half + 1.0F, panel);
        canvas.rectangle(at - half, at + half, player.since_hit < 0.12F ? vec4(1, 0.25F, 0.2F, 1) : vec4(1));
    }
}

void draw_prompt(const World& world, Canvas& canvas, const Player& player, vec3 position) {
    const vec2 at = canvas.size() * vec2(0.5F, 0.7F);
    const auto say = [&](std::string_view text) { canvas.text(text, at, {.color = gold, .anchor = centered}); };
    const auto meter = [&](float share) { draw_bar(canvas, at + vec2(-80, 20), {160, 8}, share, gold); };
    if (player.is_down()) {
        say("You are down, until a friend stands by you");
        return meter(player.revived / Player::revive_time);
    }
    world.query<const Door>().each([&](const Door& door) {
        if (!is_at_door(position)) return;
        say(door.is_broken() ? "The door is broken" : door.is_shut ? "E: open the door" : "E: shut the door");
        meter(door.health / Door::full_health);
    });
}

void draw_defeat(Canvas& canvas, const Siege& siege, const Player& player) {
    const vec2 middle = canvas.size() / 2.0F;
    canvas.rectangle({0, middle.y - 100}, {2 * middle.x, middle.y + 90}, {0.05F, 0, 0, 0.8F});
    canvas.rectangle({0, middle.y + 90}, {2 * middle.x, middle.y + 100}, blood);
    canvas.text("The keep has fallen", middle - vec2(0, 48), {.size = 60, .color = gold, .anchor = centered});
    canvas.text("in wave " + to_string(siege.wave) + ". You slew " + to_string(player.kills) + ".", middle + vec2(0, 8),
                {.size = 28, .anchor = centered});
    canvas.text("Enter: again", middle + vec2(0, 56), {.color = pale, .anchor = centered});
}

}  // namespace

void draw_hud(const World& world, Canvas& canvas) {
    const Entity self = player_in(world, own_seat(world));
    if (!self) return;
    const auto& player = world.get<Player>(self);
    const auto& siege = world.singleton<Siege>();
    const vec2 size = canvas.size();
    draw_feedback(canvas, player);
    draw_team(world, canvas);
    draw_inventory(world, canvas, self, player);
    draw_wave(canvas, world.singleton<Rules>(), siege);
    draw_radar(world, canvas, {size.x - 116, 116}, 96);
    canvas.text("WASD run   Mouse aim   Left or F fire   Right or G grenade   Space jump   Q medkit   E door",
                {size.x / 2, size.y - 18}, {.size = 17, .color = pale, .anchor = centered});
    if (siege.phase == Phase::lost) return draw_defeat(canvas, siege, player);
    draw_prompt(world, canvas, player, world.get<Position>(self).value);
}

}  // namespace horde
