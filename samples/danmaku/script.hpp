#pragma once

#include <shoal/core/component_kind.hpp>
#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

// The game's content, as danmaku.toml describes it. Angles are in degrees, anticlockwise from straight down.
namespace danmaku {

using shoal::vec2;
using shoal::vec3;

/// The game counts in ticks of this length, so `app.tick_rate` changes its pace and not its course.
inline constexpr float tick_seconds = 1.0F / 60;

/// Converts seconds to the nearest whole number of ticks.
constexpr int ticks_in(float seconds) { return static_cast<int>((seconds * 120 + 1) / 2); }

/// What a bullet or a foe looks like.
enum class Figure : std::uint8_t { orb, rice, star, ring, dart, moth, wheel };
SHOAL_REFLECT_ENUM(Figure, orb, rice, star, ring, dart, moth, wheel);

/// All that bullets of one kind have in common. They carry it as a shared component, so it costs them no memory, and
/// those in flight outlast an edit of the Script.
struct BulletKind {
    static constexpr auto shoal_kind = shoal::ComponentKind::shared;

    std::string name = {};
    Figure figure = Figure::orb;
    vec3 color{1};
    float radius = 0.15F;
    /// In each tick a bullet turns by `curve` degrees, and gains `surge` percent of its speed.
    float curve = 0;
    float surge = 0;
    /// How long a bullet lasts, in seconds.
    float lifetime = 12;

    friend bool operator==(const BulletKind&, const BulletKind&) = default;
};
SHOAL_REFLECT(BulletKind, name, figure, color, radius, curve, surge, lifetime);

/// A bullet pattern: a way of firing volleys.
struct Pattern {
    std::string name = {};
    /// The names of bullet kinds, which take turns volley by volley.
    std::vector<std::string> bullets = {};
    /// A volley is `count` bullets evenly over `arc`, in `layers` that are each `speed_step` faster than the last.
    int count = 1;
    float arc = 360;
    int layers = 1;
    float speed = 4;
    float speed_step = 0.6F;
    /// In ticks: before the first volley, from one to the next, and added after each `burst` volleys.
    int delay = 0;
    int every = 30;
    int burst = 1;
    int rest = 0;
    /// The first volley points along `angle`, which counts from the way to the ship if it is `aimed`. Each is turned by
    /// `turn` from the last, and swings by `sway` to either side in `period` volleys.
    bool aimed = false;
    float angle = 0;
    float turn = 0;
    float sway = 0;
    int period = 20;
    /// Each bullet strays by up to this angle.
    float scatter = 0;
    /// The offset of the muzzle from whoever fires.
    vec2 offset{0};

    /// The number of the volley that is due this many ticks after the start, if one is.
    std::optional<int> volley_at(int age) const;
};
SHOAL_REFLECT(Pattern, name, bullets, count, arc, layers, speed, speed_step, delay, every, burst, rest, aimed, angle,
              turn, sway, period, scatter, offset);

/// A kind of enemy.
struct Foe {
    std::string name = {};
    Figure figure = Figure::dart;
    vec3 color{1};
    float radius = 0.55F;
    /// How many shots the foe takes.
    int health = 4;
    /// How many gems the foe drops.
    int gems = 1;
    std::vector<std::string> patterns = {};
};
SHOAL_REFLECT(Foe, name, figure, color, radius, health, gems, patterns);

/// A curve through three points, flown in `seconds`, with a `halt` of more seconds at the middle one.
struct Path {
    vec2 from{0, 13};
    vec2 via{0};
    vec2 to{0, -13};
    float seconds = 6;
    float halt = 0;

    int ticks() const { return ticks_in(seconds + halt); }
    vec2 at(int age) const;
};
SHOAL_REFLECT(Path, from, via, to, seconds, halt);

/// `count` foes, `gap` seconds apart from second `at` of their stage on, each with its path moved by `shift` from the
/// last. With `mirror`, each has a twin on the other side.
struct Wave {
    float at = 0;
    std::string foe = {};
    int count = 1;
    float gap = 0.4F;
    vec2 shift{0};
    bool mirror = false;
    Path path = {};

    /// The tick of the stage in which a member of the wave enters.
    int entry_of(int member) const { return ticks_in(at + gap * static_cast<float>(member)); }
};
SHOAL_REFLECT(Wave, at, foe, count, gap, shift, mirror, path);

/// A part of a boss fight. It ends when its health or its time runs out.
struct Phase {
    std::string name = {};
    int health = 1000;
    float seconds = 45;
    /// How far the boss drifts to either side.
    float roam = 0;
    std::vector<std::string> patterns = {};
};
SHOAL_REFLECT(Phase, name, health, seconds, roam, patterns);

/// A level: its waves, and then a boss if there are any phases.
struct Stage {
    std::string name = {};
    vec3 sky{0.2F, 0.3F, 0.7F};
    std::vector<Wave> waves = {};
    std::string boss = {};
    vec3 boss_color{1};
    std::vector<Phase> phases = {};
};
SHOAL_REFLECT(Stage, name, sky, waves, boss, boss_color, phases);

/// Singleton: the game's content. It may be replaced between any two ticks, so whoever keeps an index into it must
/// expect that to lead nowhere.
struct Script {
    std::vector<BulletKind> bullets = {};
    std::vector<Pattern> patterns = {};
    std::vector<Foe> foes = {};
    std::vector<Stage> stages = {};

    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Script, bullets, patterns, foes, stages);

/// The element of a list that has this name, or null.
template <class T>
const T* named(const std::vector<T>& list, std::string_view name) {
    const auto found = std::ranges::find(list, name, &T::name);
    return found == list.end() ? nullptr : &*found;
}

/// The element of a list at this index, or null.
template <class T>
const T* numbered(const std::vector<T>& list, int index) {
    return static_cast<std::size_t>(index) < list.size() ? &list[index] : nullptr;
}

/// The names in a list, to suggest one from.
template <class T>
std::vector<std::string_view> names_in(const std::vector<T>& list) {
    std::vector<std::string_view> names;
    for (const T& each : list) names.push_back(each.name);
    return names;
}

}  // namespace danmaku
