// What the HUD shows to one player, in their part of the window.

#include "boons.hpp"
#include "items.hpp"
#include "layout.hpp"
#include "looks.hpp"
#include "machines.hpp"
#include "players.hpp"
#include "view_parts.hpp"
#include "weapons.hpp"

namespace horde {
namespace {

using namespace shoal;

class SeatHud {
public:
    SeatHud(const World& world, const SeatView& view, Canvas& canvas, const Ui& ui, Entity self)
        : world_(world), view_(view), canvas_(canvas), ui_(ui), self_(self) {}

    void draw() {
        draw_pain();
        draw_inventory();
        draw_radar(world_, view_, canvas_, {view_.area.x + view_.area.z < 1 ? 116 : size_.x - 116, 116}, 96);
        if (siege_.phase == Phase::lost) return;
        if (player_.is_down())
            return say(ui_.translate("You are down, until a friend stands by you"),
                       player_.revived / Player::revive_time);
        draw_crosshair();
        draw_door();
        if (player_.picks > 0) draw_offer();
        if (siege_.wave == 1) draw_keys();
    }

private:
    std::string key(std::string_view action) const { return prompt_for(world_, action, view_.local_index); }

    /// The edges of the picture redden with a wound.
    void draw_pain() {
        const float pain = player_.is_down() ? 0.6F : 1 - player_.since_wound / 0.5F;
        for (int band = 1; pain > 0 && band <= 8; ++band) {
            const auto width = static_cast<float>(9 * band);
            const vec4 color(vec3(ink::blood), 0.09F * pain);
            canvas_.rectangle(vec2(0), {size_.x, width}, color);
            canvas_.rectangle({0, size_.y - width}, size_, color);
            canvas_.rectangle({0, width}, {width, size_.y - width}, color);
            canvas_.rectangle({size_.x - width, width}, size_ - vec2(0, width), color);
        }
    }

    /// It opens with a shot, and reddens with a hit.
    void draw_crosshair() {
        const float gap = (player_.since_shot < 0.05F ? 13.0F : 10.0F) + 120 * traits_of(player_.weapon).spread;
        for (const vec2 way : {vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1)}) {
            const vec2 at = size_ / 2.0F + way * gap;
            const vec2 half = 1.0F + glm::abs(way) * 3.5F;
            canvas_.rectangle(at - half - 1.0F, at + half + 1.0F, ink::panel);
            canvas_.rectangle(at - half, at + half, player_.since_hit < 0.12F ? vec4(1, 0.25F, 0.2F, 1) : vec4(1));
        }
    }

    void draw_inventory() {
        const vec2 corner(20, size_.y - 160);
        canvas_.rectangle(corner - vec2(0, 30), corner + vec2(300, 122), ink::panel);
        vec2 pen = corner + vec2(10, -22);
        for (const Weapon weapon : {Weapon::rifle, Weapon::shotgun, Weapon::flamer, Weapon::lance}) {
            if (!player_.owns(weapon)) continue;
            const std::string_view name = ui_.translate(traits_of(weapon).name);
            const TextStyle style{18, weapon == player_.weapon ? ink::gold : vec4(vec3(ink::pale), 0.5F)};
            canvas_.text(name, pen, style);
            pen.x += canvas_.measure(name, style).x + 14;
        }
        draw_bar(canvas_, corner + 10.0F, {280, 24}, player_.health / player_.max_health(), health_color(player_));
        for (const Item item : {Item::bullets, Item::grenades, Item::medkits})
            draw_item(item, corner + vec2(10, 44 + 25 * static_cast<int>(item)));
    }

    void draw_item(Item item, vec2 at) {
        const vec4 color(item_colors[static_cast<std::size_t>(item)], 1);
        const ItemTraits& traits = traits_of(item);
        const std::uint32_t count = count_held(world_, self_, item);
        canvas_.text(ui_.translate(traits.name), at, {18, count > 0 ? ink::pale : ink::blood});
        if (item == Item::bullets) {
            draw_bar(canvas_, at + vec2(92, 3), {140, 13}, static_cast<float>(count) / static_cast<float>(traits.limit),
                     color);
        } else {
            for (std::uint32_t i = 0; i < traits.limit; ++i)
                draw_bar(canvas_, at + vec2(92 + 18 * i, 3), {14, 13}, i < count ? 1 : 0, color);
        }
        canvas_.text(std::to_string(count), at + vec2(280, 0), {18, color, {1, 0}});
    }

    /// The offer waits for its player, and holds nobody up.
    void draw_offer() {
        vec2 corner(20, size_.y - 420);
        const std::vector<Boon> offer = offer_for(player_, siege_);
        if (!offer.empty()) canvas_.text(ui_.translate("Choose a boon"), corner - vec2(0, 30), {24, ink::gold});
        for (int number = 0; const Boon boon : offer) {
            canvas_.rectangle(corner, corner + vec2(340, 62), {vec3(ink::panel), 0.85F}, 6);
            canvas_.text(key("horde.boon" + std::to_string(++number)), corner + vec2(32, 31),
                         {20, ink::gold, vec2(0.5F)});
            canvas_.text(ui_.translate(traits_of(boon).name), corner + vec2(66, 7), {24});
            canvas_.text(ui_.translate(traits_of(boon).effect), corner + vec2(66, 36), {17, ink::pale});
            corner.y += 68;
        }
    }

    void draw_keys() {
        std::string line;
        for (const MenuControl& each : listed_controls()) {
            if (each.action == "horde.boon1") break;
            if (each.action == "horde.ahead" || each.action == "horde.right") continue;
            line.append(line.empty() ? "" : "    ")
                .append(key(each.action))
                .append(": ")
                .append(ui_.translate(each.label));
        }
        canvas_.text(line, {size_.x / 2, size_.y - 18}, {17, ink::pale, vec2(0.5F)});
    }

    void draw_door() {
        if (!is_at_door(world_.get<Position>(self_).value)) return;
        world_.query<const Door>().each([&](const Door& door) {
            const std::string_view text = door.is_broken() ? "The door is broken"
                                          : door.is_shut   ? "{}: open the door"
                                                           : "{}: shut the door";
            say(phrase(ui_, text, key("horde.use")), door.health / Door::full_health);
        });
    }

    void say(std::string_view text, float meter) {
        const vec2 at = size_ * vec2(0.5F, 0.7F);
        canvas_.text(text, at, {.color = ink::gold, .anchor = vec2(0.5F)});
        draw_bar(canvas_, at + vec2(-80, 20), {160, 8}, meter, ink::gold);
    }

    const World& world_;
    const SeatView& view_;
    Canvas& canvas_;
    const Ui& ui_;
    Entity self_;
    const Player& player_ = world_.get<Player>(self_);
    const Siege& siege_ = world_.singleton<Siege>();
    vec2 size_ = canvas_.size();
};

}  // namespace

void draw_seat_hud(const World& world, const SeatView& view, Canvas& canvas, const Ui& ui) {
    if (const Entity self = player_in(world, view.seat)) SeatHud(world, view, canvas, ui, self).draw();
}

}  // namespace horde
