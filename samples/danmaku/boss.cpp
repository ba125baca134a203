#include "danmaku/armory.hpp"
#include "danmaku/systems.hpp"

namespace danmaku {
namespace {

using namespace shoal;

/// Where the boss hovers at an age: on a figure of eight.
vec2 perch_at(const Phase& phase, int age) {
    const float angle = static_cast<float>(std::max(age, 0) % 720) * (2 * math::pi / 720);
    return {phase.roam * math::sin(angle), Boss::perch_height + 0.2F * phase.roam * math::sin(2 * angle)};
}

/// The bonus for a phase that is shot down with no hit and no bomb. It halves as the time runs out.
std::uint64_t bonus_for(const Phase& phase, int age, int stage) {
    const int allowed = ticks_in(phase.seconds);
    return std::uint64_t{50'000} * (stage + 1) * (2 * allowed - std::clamp(age, 0, allowed)) / allowed / 100 * 100;
}

void lead_boss(Query<Boss, Enemy, Position> bosses, const Script& script, Game& game, Player& player,
               Commands& commands) {
    if (game.paused()) return;
    bosses.each([&](Entity entity, Boss& boss, Enemy& enemy, Position& position) {
        const Stage* const stage = numbered(script.stages, game.stage);
        const Phase* const phase = stage ? numbered(stage->phases, boss.phase) : nullptr;
        if (!phase) return commands.destroy(entity);

        const int age = enemy.age++ - Boss::breath_ticks;
        enemy.move(position, glm::mix(vec2(position.value), perch_at(*phase, age), 0.05F));
        if (age < 0) {
            enemy.damage = 0;
            player.flawless = true;
            return;
        }
        const bool is_shot_down = enemy.damage >= phase->health;
        if (!is_shot_down && age < ticks_in(phase->seconds))
            return fire_patterns(commands, script, phase->patterns, position.value, age);
        if (!game.playing()) return;

        const bool is_last = phase == &stage->phases.back();
        const std::uint64_t bonus = is_shot_down && player.flawless ? bonus_for(*phase, age, game.stage) : 0;
        player.score += bonus;
        commands.spawn(position, Flash{game.clock, is_last ? 8.0F : 4.0F, stage->boss_color, bonus});
        commands.spawn(position, Shockwave{game.clock});
        if (is_shot_down) drop_gems(commands, position.value, is_last ? 30 : 10);
        enemy = {};
        ++boss.phase;
        if (is_last) ++game.bosses_beaten;
    });
}

}  // namespace

void add_boss(App& app) { app.add_system("danmaku.boss", lead_boss).in(group); }

}  // namespace danmaku
