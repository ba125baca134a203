#include <shoal/physics/collider.hpp>

#include "danmaku/armory.hpp"
#include "danmaku/systems.hpp"

namespace danmaku {
namespace {

using namespace shoal;

constexpr int ticks_between_stages = 240;
constexpr std::uint64_t points_per_spare_life = 200'000;

void send_in(Commands& commands, const Script& script, const Wave& wave, int member) {
    const Foe* const foe = named(script.foes, wave.foe);
    if (!foe) return;
    for (int twin = 0; twin < (wave.mirror ? 2 : 1); ++twin) {
        Path path = wave.path;
        for (vec2* const point : {&path.from, &path.via, &path.to})
            *point = (*point + wave.shift * static_cast<float>(member)) * vec2(twin == 0 ? 1 : -1, 1);
        commands.spawn(Enemy{}, Raider{static_cast<int>(foe - script.foes.data()), path}, Position{vec3(path.from, 0)},
                       Collider{.radius = foe->radius, .layers = 0});
    }
}

/// Spawns the foes that are due at `age`. Returns whether all of the stage's foes had entered before this tick.
bool send_waves(Commands& commands, const Script& script, const Stage& stage, int age) {
    bool all_sent = true;
    for (const Wave& wave : stage.waves) {
        if (wave.entry_of(wave.count - 1) < age) continue;
        all_sent = false;
        for (int member = 0; member < wave.count && wave.entry_of(member) <= age; ++member) {
            if (wave.entry_of(member) == age) send_in(commands, script, wave, member);
        }
    }
    return all_sent;
}

void direct_stage(Query<With<Enemy>> enemies, const Script& script, Game& game, Player& player, Commands& commands) {
    if (!game.playing() || game.mode != Mode::campaign) return;
    const Stage* const stage = numbered(script.stages, game.stage);
    if (!stage) return game.end(Screen::won);

    if (game.act == Act::waves) {
        if (!send_waves(commands, script, *stage, game.act_age()) || !enemies.empty()) return;
        game.begin(Act::boss);
        if (!stage->phases.empty())
            commands.spawn(Enemy{}, Boss{}, Position{{0, half_view.y + 4, 0}}, Collider{.radius = 1.3F, .layers = 0});
    } else if (game.act == Act::boss) {
        if (enemies.empty()) game.begin(Act::cleared);
    } else if (game.act_age() >= ticks_between_stages) {
        if (stage == &script.stages.back()) {
            player.score += points_per_spare_life * player.lives;
            return game.end(Screen::won);
        }
        ++game.stage;
        game.begin(Act::waves);
        // This tick is over for the waves, so their count starts with the next.
        ++game.act_began;
    }
}

void fly_raiders(Query<const Raider, Enemy, Position> raiders, const Script& script, const Game& game, Player& player,
                 Commands& commands) {
    if (game.paused()) return;
    raiders.each([&](Entity entity, const Raider& raider, Enemy& enemy, Position& position) {
        const Foe* const foe = numbered(script.foes, raider.foe);
        if (!foe || enemy.age >= raider.path.ticks()) return commands.destroy(entity);
        if (enemy.damage >= foe->health) {
            player.score += std::uint64_t{100} * foe->health;
            drop_gems(commands, position.value, foe->gems);
            commands.spawn(position, Flash{game.clock, 2 * foe->radius, foe->color});
            return commands.destroy(entity);
        }
        const vec2 place = raider.path.at(++enemy.age);
        enemy.move(position, place);
        // Nobody could dodge a bullet that comes from outside the picture, or from right beside them.
        const bool is_fair =
            glm::all(glm::lessThan(glm::abs(place), half_view)) && glm::distance(place, player.place) > 3;
        if (is_fair) fire_patterns(commands, script, foe->patterns, place, enemy.age);
    });
}

}  // namespace

void add_waves(App& app) {
    app.add_system("danmaku.stage", direct_stage).in(group);
    app.add_system("danmaku.raiders", fly_raiders).in(group);
}

}  // namespace danmaku
