#include "danmaku/hud.hpp"

#include <shoal/menus/bindings.hpp>

#include "danmaku/danmaku.hpp"

namespace danmaku {
namespace {

using namespace shoal;

constexpr vec4 bright{0.95F, 0.97F, 1, 1};
constexpr vec4 muted{0.52F, 0.58F, 0.72F, 1};
constexpr vec4 gold{1, 0.83F, 0.35F, 1};
constexpr vec4 rose{1, 0.36F, 0.48F, 1};
constexpr vec4 mint{0.35F, 0.95F, 0.7F, 1};
constexpr vec4 azure{0.4F, 0.75F, 1, 1};
constexpr vec4 slate{0.14F, 0.16F, 0.24F, 1};
constexpr vec4 night{0.045F, 0.05F, 0.085F, 1};

/// A number with thousands separators, such as "1,250,000".
std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
    return digits;
}

float share_of(int part, int whole) {
    return std::clamp(static_cast<float>(part) / static_cast<float>(whole), 0.0F, 1.0F);
}

class Hud {
public:
    Hud(const World& world, Canvas& canvas) : world_(world), canvas_(canvas) {}

    void draw() {
        draw_bonuses();
        draw_frame();
        draw_panel();
        world_.query<const Boss, const Enemy>().each(
            [&](const Boss& boss, const Enemy& enemy) { draw_boss(boss, enemy); });
        switch (game_.screen) {
            case Screen::title:
            case Screen::paused: return;
            case Screen::playing: return draw_banner();
            case Screen::lost: return draw_notice("GAME OVER", rose, "Enter or Z: back to the title");
            case Screen::won: return draw_notice("ALL CLEAR", gold, "Enter or Z: back to the title");
        }
    }

private:
    /// Draws the frame round the field, which also hides what has flown out of it.
    void draw_frame() {
        canvas_.rectangle({0, 0}, {layout_.left, 720}, night);
        canvas_.rectangle({layout_.right, 0}, canvas_.size(), night);
        const vec4 trim(stage_ ? stage_->sky : vec3(azure), 1);
        for (const float x : {layout_.left - 2, layout_.right}) canvas_.rectangle({x, 0}, {x + 2, 720}, trim);
        if (layout_.left < Layout::panel_width) return;
        const auto& input = world_.singleton<Input>();
        vec2 place(layout_.left - 180, 610);
        for (const MenuControl& each : {MenuControl{"Fire", "danmaku.fire"},
                                        {"Slow", "danmaku.slow"},
                                        {"Bomb", "danmaku.bomb"},
                                        {"Menu", "menu"}}) {
            canvas_.text(each.label, place - vec2(70, 0), {20, muted, vec2(0), false});
            canvas_.text(binding_text(input, each, input.last_device(), 1), place, {20, bright, vec2(0), false});
            place.y += 20;
        }
    }

    void draw_panel() {
        const BulletCounts bullets = count_bullets(world_);
        line_ = 34;
        write("SCORE", "");
        canvas_.text(grouped(player_.score), {panel_right_, line_ - 6}, {42, gold, {1, 0}, false});
        line_ += 44;
        write("BEST", grouped(std::max<std::uint64_t>(game_.best_score, world_.singleton<LocalPlayer>().best_score)));
        line_ += 28;
        draw_stock("LIVES", player_.lives, rose);
        draw_stock("BOMBS", player_.bombs, mint);
        line_ += 28;
        write("GUNS", std::to_string(player_.guns()));
        draw_meter(share_of(player_.power, Player::full_power), azure);
        write("GRAZE", grouped(player_.grazes));
        draw_meter(share_of(static_cast<int>(player_.grazes % Player::grazes_per_bomb), Player::grazes_per_bomb), mint);
        write("GEM VALUE", grouped(player_.gem_value()));
        game_.mode == Mode::campaign ? write("STAGE", std::to_string(game_.stage + 1))
                                     : write("HITS", grouped(player_.hits));

        line_ = 566;
        write("BULLETS", grouped(bullets.alive));
        write("MADE", grouped(bullets.made));
        write("REUSED", grouped(bullets.reused));
        write("POOLS", world_.singleton<Rules>().pooled ? "on" : "off");
    }

    void write(std::string_view label, std::string_view value) {
        canvas_.text(label, {panel_left_, line_ + 3}, {19, muted, {0, 0}, false});
        canvas_.text(value, {panel_right_, line_}, {24, bright, {1, 0}, false});
        line_ += 32;
    }

    void draw_stock(std::string_view label, int count, vec4 color) {
        for (int i = 0; i < Player::most_in_stock; ++i) {
            const vec2 corner(panel_right_ - 17 * static_cast<float>(Player::most_in_stock - i) + 5, line_ + 4);
            canvas_.rectangle(corner, corner + vec2(12, 17), i < count ? color : slate);
        }
        write(label, "");
    }

    void draw_meter(float share, vec4 color) {
        draw_bar({panel_left_, line_ - 3}, {panel_right_, line_ + 2}, share, color);
        line_ += 16;
    }

    void draw_bar(vec2 low, vec2 high, float share, vec4 color) {
        canvas_.rectangle(low, high, slate);
        canvas_.rectangle(low, {glm::mix(low.x, high.x, share), high.y}, color);
    }

    void draw_boss(const Boss& boss, const Enemy& enemy) {
        const Phase* const phase = stage_ ? numbered(stage_->phases, boss.phase) : nullptr;
        if (!phase) return;
        const vec4 color(stage_->boss_color, 1);
        const float left = layout_.left + 16;
        const float right = layout_.right - 16;
        const float health = enemy.age < Boss::breath_ticks ? share_of(enemy.age, Boss::breath_ticks)
                                                            : 1 - share_of(enemy.damage, phase->health);
        canvas_.rectangle({layout_.left, 0}, {layout_.right, 62}, {0, 0, 0, 0.5F});
        draw_bar({left, 12}, {right - 44, 20}, health, color);
        canvas_.text(stage_->boss, {left, 25}, {20, color});
        for (int later = static_cast<int>(stage_->phases.size()) - boss.phase - 1; later > 0; --later) {
            const vec2 corner(left + 14 * static_cast<float>(later - 1), 51);
            canvas_.rectangle(corner, corner + vec2(10, 5), color);
        }
        canvas_.text(phase->name, {right - 44, 25}, {20, player_.flawless ? gold : muted, {1, 0}});
        const int seconds =
            std::max(ticks_in(phase->seconds) - std::max(enemy.age - Boss::breath_ticks, 0) + 59, 0) / 60;
        canvas_.text(std::to_string(seconds), {right, 4}, {26, seconds < 10 ? rose : bright, {1, 0}});
        if (boss.phase == 0 && enemy.age < Boss::breath_ticks && game_.playing())
            center("WARNING", 330, 64, vec4(vec3(rose), enemy.age % 24 < 16 ? 1 : 0.3F));
    }

    void draw_bonuses() {
        world_.query<const Flash>().each([&](const Flash& flash) {
            const auto age = static_cast<float>(game_.clock - flash.began);
            if (flash.points > 0) center("FLAWLESS  +" + grouped(flash.points), 300 - age / 2, 36, gold);
        });
    }

    void draw_banner() {
        if (!stage_ || game_.mode != Mode::campaign || game_.act == Act::boss) return;
        const float alpha = std::min(share_of(game_.act_age(), 20), share_of(180 - game_.act_age(), 40));
        if (alpha == 0) return;
        const std::string title =
            "STAGE " + std::to_string(game_.stage + 1) + (game_.act == Act::cleared ? " CLEAR" : "");
        center(title, 130, 26, vec4(vec3(gold), alpha));
        center(stage_->name, 172, 48, vec4(vec3(bright), alpha));
    }

    void draw_notice(std::string_view title, vec4 color, std::string_view hint) {
        canvas_.rectangle({layout_.left, 0}, {layout_.right, 720}, {0, 0, 0, 0.45F});
        canvas_.rectangle({layout_.left, 270}, {layout_.right, 450}, vec4(vec3(night), 0.85F));
        for (const float y : {264.0F, 450.0F}) canvas_.rectangle({layout_.left, y}, {layout_.right, y + 6}, color);
        center(title, 322, 64, color);
        center(grouped(player_.score) + " points", 380, 28, bright);
        center(hint, 420, 22, muted);
    }

    void center(std::string_view text, float y, float size, vec4 color) {
        canvas_.text(text, {layout_.middle, y}, {size, color, vec2(0.5F)});
    }

    const World& world_;
    Canvas& canvas_;
    const Game& game_ = world_.singleton<Game>();
    const Player& player_ = world_.singleton<Player>();
    const Stage* stage_ = numbered(world_.singleton<Script>().stages, game_.stage);
    Layout layout_{canvas_};
    float panel_left_ = layout_.right + 26;
    float panel_right_ = layout_.right + Layout::panel_width - 20;
    /// The top of the panel's next line.
    float line_ = 0;
};

}  // namespace

void draw_hud(const World& world, Canvas& canvas) { Hud(world, canvas).draw(); }

}  // namespace danmaku
