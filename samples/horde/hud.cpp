// What the HUD shows to all players alike.

#include <shoal/net/rollback.hpp>

#include "horde.hpp"
#include "layout.hpp"
#include "looks.hpp"
#include "view_parts.hpp"
#include "warlord.hpp"
#include "waves.hpp"

namespace horde {
namespace {

using namespace shoal;

constexpr vec2 middle_anchor{0.5F, 0.5F};

void draw_wave(Canvas& canvas, const Ui& ui, const Rules& rules, const Siege& siege) {
    const float middle = canvas.size().x / 2;
    const std::string side = siege.wave >= full_wave ? "all sides" : "the " + std::string(side_of(siege.wave).name);
    const std::string count = rules.peaceful                  ? phrase(ui, "{} have arrived", siege.arrived)
                              : siege.phase == Phase::respite ? phrase(ui, "from {}", ui.translate(side))
                                                              : phrase(ui, "{} attacking", siege.attackers);
    canvas.rectangle({middle - 110, 14}, {middle + 110, 108}, ink::panel);
    canvas.text(phrase(ui, rules.peaceful ? "PEACE" : "WAVE {}", siege.wave), {middle, 35},
                {32, ink::gold, middle_anchor});
    canvas.text(count, {middle, 63}, {19, ink::pale, middle_anchor});
    canvas.text(phrase(ui, "{} points", siege.score), {middle, 95}, {19, ink::gold, middle_anchor});
    if (rules.peaceful || siege.phase == Phase::lost) return;

    const bool is_respite = siege.phase == Phase::respite;
    draw_bar(canvas, {middle - 110, 78}, {220, 4},
             1 - siege.clock / (is_respite ? respite_time : assault_time(siege.wave)),
             is_respite ? ink::gold : ink::blood);
    if (siege.clock > 3) return;
    const std::string_view news = is_respite                        ? "The keep holds"
                                  : siege.wave % warlord_waves == 0 ? "A warlord leads them"
                                                                    : "They come from {}";
    canvas.text(phrase(ui, news, ui.translate(side)), {middle, 200},
                {48, vec4(vec3(ink::gold), std::min(3 - siege.clock, 1.0F)), middle_anchor});
}

void draw_warlords(const World& world, Canvas& canvas, const Ui& ui) {
    vec2 corner(canvas.size().x / 2 - 220, 116);
    world.query<const Warlord, const Enemy>().each([&](const Warlord& lord, const Enemy& enemy) {
        draw_bar(canvas, corner, {440, 22}, enemy.health / lord.full_health, {0.55F, 0.25F, 0.8F, 1});
        canvas.text(ui.translate("Warlord"), corner + vec2(220, 11), {18, ink::pale, middle_anchor});
        corner.y += 26;
    });
}

/// A bar and a name over each friend, in every player's picture.
void label_players(const World& world, Ui& ui) {
    const bool is_online = world.has_singleton<RollbackStatus>();
    const UiFollow overhead{.offset = up * 1.2F, .hides_from_own_camera = true};
    world.query<const Player>().each([&](Entity entity, const Player& player) {
        ui.follow(entity, overhead, {.gap = 2, .align = UiAlign::center}, [&] {
            if (is_online) ui.label(seat_name(world, ui, player.seat), {.size = 16, .is_verbatim = true});
            if (!player.is_down()) return ui.bar(player.health / player.max_health(), {36, 4}, health_color(player));
            ui.label("HELP", {.size = 18, .color = vec4(seat_colors[player.seat], 1)});
            ui.bar(player.revived / Player::revive_time, {36, 4}, ink::pale);
        });
    });
}

void draw_team(const World& world, Canvas& canvas, const Ui& ui) {
    world.query<const Player>().each([&](const Player& player) {
        const vec2 row(canvas.size().x - 220, canvas.size().y - 160 + static_cast<float>(30 * player.seat));
        canvas.rectangle(row, row + vec2(200, 30), ink::panel);
        draw_bar(canvas, row + 10.0F, {80, 10}, player.health / player.max_health(), health_color(player));
        canvas.text(phrase(ui, "{} slain", player.kills), row + vec2(190, 15),
                    {17, player.seat == own_seat(world) ? ink::gold : ink::pale, {1, 0.5F}});
    });
}

}  // namespace

void draw_bar(Canvas& canvas, vec2 corner, vec2 size, float share, vec4 color) {
    canvas.rectangle(corner, corner + size, ink::trough);
    canvas.rectangle(corner, corner + size * vec2(std::clamp(share, 0.0F, 1.0F), 1), color);
}

vec4 health_color(const Player& player) {
    return player.health < 0.35F * Player::full_health ? ink::blood : vec4(seat_colors[player.seat], 1);
}

void draw_hud(const World& world, Canvas& canvas, Ui& ui) {
    const auto& siege = world.singleton<Siege>();
    if (world.singleton<ControlSource>().is_at_title || siege.phase == Phase::lobby) return;
    const std::vector<SeatView> views = seat_views(world);
    const float scale = views.size() == 1 ? 1 : views.size() == 2 ? 0.72F : 0.58F;
    for (const SeatView& view : views) {
        canvas.in_area(view.area, scale, [&] {
            draw_seat_hud(world, view, canvas, ui);
            if (view.area.x > 0) canvas.rectangle(vec2(0), {3, canvas.size().y}, {0, 0, 0, 1});
            if (view.area.y > 0) canvas.rectangle(vec2(0), {canvas.size().x, 3}, {0, 0, 0, 1});
        });
    }
    if (views.size() == 1) draw_team(world, canvas, ui);
    canvas.in_area({0, 0, 1, 1}, views.size() == 1 ? 1 : 0.72F, [&] {
        draw_wave(canvas, ui, world.singleton<Rules>(), siege);
        draw_warlords(world, canvas, ui);
    });
    label_players(world, ui);
}

}  // namespace horde
