#pragma once

#include <shoal/ecs.hpp>
#include <shoal/math.hpp>

#include <algorithm>
#include <array>
#include <vector>

// The components and singletons of Whales. Lengths are in metres, and the surface is at y = 0.
namespace whales {

using shoal::Entity;
using shoal::vec2;
using shoal::vec3;

/// A pod has this many places, of which bots fill eight at most. Bots hunt in teams of four.
inline constexpr int max_whales = 64;
inline constexpr int max_bots = 8;
inline constexpr int team_size = 4;

/// What a player, or the computer, tells a whale in one tick. The numbers are from -1 to 1.
struct Helm {
    /// How hard the whale turns to its right, and how steeply it climbs.
    vec2 steer{0};
    /// The whale's speed, from -1 for its slowest to 1 for its fastest.
    float pace = 0;
    bool blow = false;
    bool lunge = false;

    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Helm, steer, pace, blow, lunge);

/// The input of one player, at this machine or under rollback.
struct Pilot {
    Helm helm = {};
    /// Whether the button that asks for a round is held.
    bool start = false;

    shoal::Status shoal_validate() const { return helm.shoal_validate(); }
};
SHOAL_REFLECT(Pilot, helm, start);

struct Player {
    /// The place is left to the computer unless this is set.
    bool present = false;
    /// Asks for a round, on the title or the results.
    bool start = false;
    Helm helm = {};
    /// A player on a client, who sees the fish late. Their whale catches only by Bites (lag compensation).
    bool remote = false;
};
SHOAL_REFLECT(Player, present, start, helm, remote);

/// A fish that was in a whale's mouth in the picture that its remote player had.
struct Bite {
    Entity whale = {};
    Entity fish = {};
};
SHOAL_REFLECT(Bite, whale, fish);

/// Singleton: the players of this tick. It is an input, which a replicating server fills from its clients, and each
/// tick starts by adding those of `PlayerInputs<Pilot>`.
struct Players {
    /// The player at each place of the pod. Places past the end have none.
    shoal::Buffer<Player, 8> places;
    std::vector<Bite> bites;

    Player at(std::size_t place) const { return place < places.size() ? places[place] : Player(); }
    void seat(std::size_t place, const Player& player);
    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Players, places, bites);

/// Singleton: the "whales." settings.
struct Ocean {
    int fish = 2000;
    int bots = 4;
    bool bubbles = true;
    int seconds = 180;

    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Ocean, fish, bots, bubbles, seconds);

enum class Stage : std::uint8_t { empty, title, playing, results };
SHOAL_REFLECT_ENUM(Stage, empty, title, playing, results);

/// Singleton: the stage of the game, and its scores.
struct Round {
    Stage stage = Stage::empty;
    /// The time since the present stage began.
    double seconds = 0;
    std::uint32_t number = 0;
    /// Fish keep within this distance of the middle of the sea, in x and in z.
    float extent = 0;
    shoal::Random random = shoal::Random();

    /// The fish caught in this round, by the whale's place.
    std::array<std::uint32_t, max_whales> scores = {};
    std::uint64_t best = 0;
    /// The fish caught in all rounds, and how many of them were near the surface.
    std::uint64_t caught = 0;
    std::uint64_t caught_at_surface = 0;
    std::uint64_t lunges = 0;

    std::uint64_t score() const;
    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Round, stage, seconds, number, extent, random, scores, best, caught, caught_at_surface, lunges);

struct Whale {
    static constexpr float length = 11;
    /// The distance from a whale's middle to the middle of its mouth.
    static constexpr float to_mouth = length / 2 - 1;
    static constexpr float mouth_radius = 2.2F;
    static constexpr float girth = 1.2F;
    static constexpr float cruise = 5.5F;
    /// The fastest turn in radians a second, and the steepest climb in radians.
    static constexpr float turn_rate = 0.85F;
    static constexpr float steepest = 1.4F;
    /// The radius of the circle that a whale swims with the helm hard over.
    static constexpr float turning_radius = cruise / turn_rate;
    /// A lunge lasts so many seconds, and the next may begin so long after this one did.
    static constexpr float lunge_seconds = 1.6F;
    static constexpr float lunge_interval = 4;
    /// Above this y, a whale's blowhole is out of the water.
    static constexpr float breathing_height = -1.9F;

    std::uint8_t place = 0;
    bool played = false;
    Helm helm = {};

    /// In radians: the yaw round +y from +z, the pitch up from level, and the bank over to the right.
    float yaw = 0;
    float pitch = 0;
    float bank = 0;
    /// The phase of the tail's beat, in radians.
    float stroke = 0;

    /// The air that is left, from 0 to 1.
    float breath = 1;
    bool blowing = false;
    /// The seconds since the last puff of bubbles, and since the last lunge began.
    float since_puff = 0;
    float since_lunge = lunge_interval;
    /// The fish that the last lunge has caught.
    std::uint32_t mouthful = 0;
    /// Whether the whale's nose is above the surface.
    bool emerged = false;
    /// For a bot: whether the whale is on its way up for air.
    bool surfacing = false;
    Entity mouth = {};

    bool lunging() const { return since_lunge < lunge_seconds; }
    bool can_lunge() const { return since_lunge >= lunge_interval && breath > 0; }
    vec3 heading() const;
    /// The entity's rotation. The nose lies along the entity's y, as a capsule's axis does.
    shoal::quat rotation() const;
    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Whale, place, played, helm, yaw, pitch, bank, stroke, breath, blowing, since_puff, since_lunge, mouthful,
              emerged, surfacing, mouth);

/// A whale's mouth: a child entity with a collider. The component is enabled while the mouth is open.
struct Mouth {
    static constexpr auto shoal_kind = shoal::ComponentKind::enableable;

    Entity whale = {};
};
SHOAL_REFLECT(Mouth, whale);

struct Herring {
    /// The radius of a herring's collider at scale 1.
    static constexpr float radius = 0.1F;
};
SHOAL_REFLECT(Herring);

/// A school of herring. Its entity is a Lure a little ahead of its fish, which stands for how they keep together beyond
/// their neighbours.
struct Swarm {
    static constexpr int largest = 500;

    /// The number of fish in the school when it is new, and now.
    std::uint32_t full = 0;
    std::uint32_t size = 0;
    /// The middle of the school's main body, and the velocity of that point.
    vec3 center{0};
    vec3 drift{0};
    float yaw = 0;
    /// For how many seconds more than half of the school has been gone.
    float spent = 0;

    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Swarm, full, size, center, drift, yaw, spent);

/// One breath of bubbles. The large ones rise fast and the small ones slowly, so it stretches to a column.
struct Puff {
    static constexpr float fastest = 5;
    static constexpr float slowest = 1.2F;

    /// The depth at which the puff was blown, and how many seconds ago.
    float depth = 0;
    float age = 0;

    float top() const { return std::min(fastest * age - depth, 0.0F); }
    float bottom() const { return slowest * age - depth; }
};
SHOAL_REFLECT(Puff, depth, age);

/// Where a whale has broken the surface.
struct Splash {
    static constexpr float seconds = 2.2F;

    float strength = 1;
    float age = 0;
};
SHOAL_REFLECT(Splash, strength, age);

/// A tag for the tiles and rocks of the sea bed.
struct Seabed {};
SHOAL_REFLECT(Seabed);

enum class Tactic : std::uint8_t { rest, gather, ring, drive };
SHOAL_REFLECT_ENUM(Tactic, rest, gather, ring, drive);

/// What the computer whales of one team have agreed on.
struct Hunt {
    Tactic tactic = Tactic::rest;
    /// The time since the team turned to this tactic.
    float seconds = 0;
    Entity prey = {};
    /// The middle of the ring that the team swims.
    vec3 center{0};
};
SHOAL_REFLECT(Hunt, tactic, seconds, prey, center);

/// Singleton: the hunt of each team.
struct Hunts {
    std::array<Hunt, max_whales / team_size> teams;
};
SHOAL_REFLECT(Hunts, teams);

/// A point as seen from above: its x and z.
inline vec2 chart(vec3 point) { return {point.x, point.z}; }

/// The yaw of a direction in x and z, and the unit direction of a yaw.
inline float bearing(vec2 way) { return shoal::math::atan2(way.x, way.y); }
inline vec2 way_of(float yaw) { return {shoal::math::sin(yaw), shoal::math::cos(yaw)}; }

/// An angle wrapped into the range from -pi to pi.
inline float wrapped(float angle) { return angle - 2 * shoal::math::pi * std::round(angle / (2 * shoal::math::pi)); }

/// Moves `value` towards `goal`, by `step` at most.
inline float approach(float value, float goal, float step) { return std::clamp(goal, value - step, value + step); }

}  // namespace whales
