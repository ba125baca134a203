#include "danmaku/stress.hpp"
#include "danmaku/systems.hpp"

#include <shoal/pool.hpp>

namespace danmaku {
namespace {

using namespace shoal;

void clear_field(World& world) {
    std::vector<Entity> all;
    world.query<AnyOf<Bullet, Shot, Enemy, Gem, Shockwave, Flash>>().each([&](Entity each) { all.push_back(each); });
    for (const Entity each : all) give_back(world, each);
}

void start_game(World& world, Mode mode) {
    clear_field(world);
    const auto& rules = world.singleton<const Rules>();
    const auto stages = static_cast<int>(world.singleton<const Script>().stages.size());
    Game& game = world.singleton<Game>();
    game.screen = Screen::playing;
    game.mode = mode;
    game.stage = std::max(std::min(rules.stage, stages) - 1, 0);
    game.random = Random(world.singleton<const Seed>().value, game.clock);
    game.begin(Act::waves);
    // A late start comes with about the guns that one would have by then.
    world.set_singleton(Player{.lives = rules.lives, .power = std::min(game.stage * 80, Player::full_power)});
}

void change_screens(World& world) {
    const auto& controls = world.singleton<const Controls>();
    const auto& rules = world.singleton<const Rules>();
    Game& game = world.singleton<Game>();
    const Mode mode = rules.stress > 0 ? Mode::stress : rules.pattern.empty() ? Mode::campaign : Mode::practice;
    game.field = stress_field(rules.stress);

    if (mode != game.mode || (game.screen == Screen::title && controls.start)) {
        start_game(world, mode);
    } else if (game.playing()) {
        if (controls.pause) game.screen = Screen::paused;
    } else if (game.paused()) {
        if (controls.pause) game.screen = Screen::playing;
    } else if (controls.start && game.clock - game.ended_at >= Game::mourning_ticks) {
        clear_field(world);
        game.screen = Screen::title;
        game.begin(Act::waves);
    }
}

void advance_clock(Game& game) {
    if (!game.paused()) ++game.clock;
}

}  // namespace

void add_screens(App& app) {
    app.add_system("danmaku.screens", change_screens).in(group);
    app.add_system("danmaku.clock", advance_clock).after(group);
}

}  // namespace danmaku
