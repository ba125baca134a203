#pragma once

#include <shoal/ecs.hpp>
#include <shoal/math.hpp>
#include <shoal/transform/components.hpp>

#include "danmaku/script.hpp"

// The components and singletons of a game in progress. Ages and moments are in ticks of `Game::clock`.
namespace danmaku {

/// Half the width and height of what the player sees. The origin is in its middle, and y is up.
inline constexpr vec2 half_view{10, 12};

/// The unit vector of an angle as the Script counts it.
inline vec2 heading(float degrees) {
    const float angle = shoal::math::radians(degrees);
    return {shoal::math::sin(angle), -shoal::math::cos(angle)};
}

/// Singleton: the settings that steer the game.
struct Rules {
    bool pooled = true;
    /// Unless it is 0, a stress run keeps this many bullets alive in place of the game.
    int stress = 0;
    /// Unless it is empty, one emitter fires the pattern of this name in place of the game.
    std::string pattern = {};
    /// The stage, counted from 1, and the lives with which a game starts.
    int stage = 1;
    int lives = 3;
};
SHOAL_REFLECT(Rules, pooled, stress, pattern, stage, lives);

/// Singleton: the input of one tick, from a person or the autopilot.
struct Controls {
    /// The direction to move in. A length over 1 counts as 1.
    vec2 move{0};
    /// Buttons that are true while they are held.
    bool fire = false;
    bool slow = false;
    /// Buttons that are true only in the tick in which they are pressed.
    bool bomb = false;
    bool start = false;
    bool pause = false;

    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Controls, move, fire, slow, bomb, start, pause);

/// What the player is looking at.
enum class Screen : std::uint8_t { title, playing, paused, lost, won };
SHOAL_REFLECT_ENUM(Screen, title, playing, paused, lost, won);

/// Where the bullets come from. Only the campaign costs lives.
enum class Mode : std::uint8_t { campaign, practice, stress };
SHOAL_REFLECT_ENUM(Mode, campaign, practice, stress);

/// The parts of a stage.
enum class Act : std::uint8_t { waves, boss, cleared };
SHOAL_REFLECT_ENUM(Act, waves, boss, cleared);

/// Singleton: how far the game has come.
struct Game {
    /// An end screen takes no key for this long, so that one meant for the ship does not dismiss it.
    static constexpr int mourning_ticks = 45;

    Screen screen = Screen::title;
    Mode mode = Mode::campaign;
    /// The game's time in ticks, which stands still during a pause.
    int clock = 0;
    /// When the last game was lost or won.
    int ended_at = 0;
    int stage = 0;
    Act act = Act::waves;
    int act_began = 0;
    /// Half the size of the field, which only a stress run makes larger than the view.
    vec2 field = half_view;
    shoal::Random random{};
    /// The best score and the bosses beaten count over all games.
    std::uint64_t best_score = 0;
    int bosses_beaten = 0;

    bool paused() const { return screen == Screen::paused; }
    bool playing() const { return screen == Screen::playing; }
    int act_age() const { return clock - act_began; }
    void begin(Act next) {
        act = next;
        act_began = clock;
    }
    void end(Screen outcome) {
        screen = outcome;
        ended_at = clock;
    }
};
SHOAL_REFLECT(Game, screen, mode, clock, ended_at, stage, act, act_began, field, random, best_score, bosses_beaten);

/// Singleton: the ship, and what it has earned.
struct Player {
    static constexpr float hit_radius = 0.08F;
    static constexpr float graze_radius = 0.7F;
    /// The ship's two speeds, in units a second.
    static constexpr float fast_speed = 10;
    static constexpr float slow_speed = 4.2F;
    static constexpr int gems_per_gun = 40;
    static constexpr int full_power = 3 * gems_per_gun;
    static constexpr int grazes_per_bomb = 150;
    static constexpr int most_in_stock = 8;
    /// How long the ship is shielded after a hit that costs no life.
    static constexpr int practice_shield_ticks = 20;
    static constexpr vec2 home{0, -9};

    vec2 place = home;
    /// The ship's move in the last tick.
    vec2 step{0};
    int lives = 3;
    int bombs = 2;
    int power = 0;
    /// The ticks for which nothing can hit the ship.
    int shield = 0;
    /// After a hit: the ticks left in which a bomb still saves the ship.
    int doom = 0;
    std::uint64_t score = 0;
    std::uint64_t next_life_at = 500'000;
    std::uint64_t grazes = 0;
    std::uint64_t hits = 0;
    /// Whether this phase of the boss has gone without a hit or a bomb.
    bool flawless = true;

    int guns() const { return 2 + std::clamp(power, 0, full_power) / gems_per_gun; }
    std::uint64_t gem_value() const { return 500 + 5 * grazes; }
};
SHOAL_REFLECT(Player, place, step, lives, bombs, power, shield, doom, score, next_life_at, grazes, hits, flawless);

/// One of the two colliders that follow the Player: its hit box, or the ring that grazes.
struct Ship {
    bool grazes = false;
};
SHOAL_REFLECT(Ship, grazes);

/// Tags for the two sorts of thing that fly by a BulletKind: the enemies', and the player's.
struct Bullet {};
SHOAL_REFLECT(Bullet);
struct Shot {};
SHOAL_REFLECT(Shot);

/// When a Bullet or a Shot ends. A moment, since a countdown would have to be written in every tick.
struct Expiry {
    int tick = 0;
};
SHOAL_REFLECT(Expiry, tick);

/// An event: a Bullet or a Shot has expired or left the field, and ends with this tick.
struct Spent {
    shoal::Entity bullet;
};
SHOAL_REFLECT(Spent, bullet);

/// An entity that shots can hurt. It is also a Raider or a Boss.
struct Enemy {
    /// For a boss, `age` and `damage` start again with each phase.
    int age = 0;
    int damage = 0;
    int hurt_at = -100;
    /// The enemy's move in the last tick.
    vec2 step{0};

    void move(shoal::Position& position, vec2 to) {
        step = to - vec2(position.value);
        position.value = vec3(to, 0);
    }
};
SHOAL_REFLECT(Enemy, age, damage, hurt_at, step);

/// A member of a wave.
struct Raider {
    int foe = 0;
    Path path = {};
};
SHOAL_REFLECT(Raider, foe, path);

/// The boss of the present stage.
struct Boss {
    /// Each phase starts with a pause of this many ticks, in which the boss neither fires nor is hurt.
    static constexpr int breath_ticks = 100;
    static constexpr float perch_height = 6;

    int phase = 0;
};
SHOAL_REFLECT(Boss, phase);

/// A pickup worth points and power. It falls until the ship comes near or flies high, and then homes in.
struct Gem {
    vec2 step{0};
    bool homing = false;
};
SHOAL_REFLECT(Gem, step, homing);

/// A growing circle that ends the bullets in it.
struct Shockwave {
    static constexpr int ticks = 64;
    static constexpr float growth = 0.5F;

    int began = 0;
    /// The damage to each enemy inside the circle, in each tick.
    int damage = 0;
};
SHOAL_REFLECT(Shockwave, began, damage);

/// An explosion or sparkle. The view derives the sparks from this component alone, so they rewind and load too.
struct Flash {
    static constexpr int ticks = 50;

    int began = 0;
    float size = 1;
    vec3 color{1};
    /// A bonus to show as a number, unless it is 0.
    std::uint64_t points = 0;
};
SHOAL_REFLECT(Flash, began, size, color, points);

}  // namespace danmaku
