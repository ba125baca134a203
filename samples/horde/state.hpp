#pragma once

// All that a save or a snapshot of Horde holds, beside the engine's own components. Times are in seconds.

#include <shoal/ecs.hpp>
#include <shoal/math.hpp>

#include <array>

namespace horde {

using shoal::Entity;
using shoal::Status;
using shoal::vec2;
using shoal::vec3;

inline constexpr int max_players = 4;

/// Singleton: the "horde." settings.
struct Rules {
    static constexpr int max_enemies = 50'000;
    static constexpr int max_wave = 1000;

    /// How many enemies besiege the keep. Each wave is a share of them, and the dead are replaced.
    int enemies = 2000;
    /// Players stand still, nobody is harmed or replaced, and an enemy that reaches a player leaves.
    bool peaceful = false;
    int players = max_players;
    /// The wave with which a game starts.
    int wave = 1;
    /// Each game waits in a lobby until all people are ready.
    bool lobby = false;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Rules, enemies, peaceful, players, wave, lobby);

/// What a player wants to do in this tick. It is the only way in which a person or the computer acts on the game.
/// As a person's input its buttons are those that are held, and as a component those that act in this tick.
struct Intent {
    /// The way to run, in x and z. A length of 1 is full speed.
    vec2 move{0};
    /// The direction in which to shoot and throw, from the player's eyes.
    vec3 aim{0, 0, 1};
    bool jump = false;
    bool fire = false;
    bool grenade = false;
    /// Opens or shuts the door.
    bool use = false;
    bool heal = false;
    /// Starts a new game, once this one is lost.
    bool restart = false;
    /// Takes up the next weapon.
    bool swap = false;
    /// In the lobby: the game may begin.
    bool ready = false;
    /// Takes one of the three boons on offer, from 1, or none.
    std::uint8_t pick = 0;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Intent, move, aim, jump, fire, grenade, use, heal, restart, swap, ready, pick);

enum class Weapon : std::uint8_t { rifle, shotgun, flamer, lance };
SHOAL_REFLECT_ENUM(Weapon, rifle, shotgun, flamer, lance);
inline constexpr std::size_t weapon_count = 4;

/// What a player may choose after a wave. The first three are the weapons that follow the rifle.
enum class Boon : std::uint8_t { shotgun, flamer, lance, damage, haste, pierce, vigor, speed, powder, leech };
inline constexpr std::size_t boon_count = 10;

/// A defender of the keep. The entity is a character with an Intent, and `Holds` its inventory.
struct Player {
    static constexpr float full_health = 100;
    /// How long a friend must stand by a player who is down.
    static constexpr float revive_time = 2;

    std::uint32_t seat = 0;
    float health = full_health;
    std::uint32_t kills = 0;
    /// The time until the next shot, and until the next grenade.
    float reload = 0;
    float rethrow = 0;
    /// The time since the last shot, the last shot that hit, and the last wound.
    float since_shot = 9;
    float since_hit = 9;
    float since_wound = 9;
    /// For how long a friend has stood by.
    float revived = 0;
    /// The weapon in the hand of the player's figure.
    Entity rifle = {};
    Weapon weapon = Weapon::rifle;
    /// How often each Boon has been taken, and how many more the player may pick.
    std::array<std::uint8_t, boon_count> boons = {};
    std::uint32_t picks = 0;

    float rank(Boon boon) const { return boons[static_cast<std::size_t>(boon)]; }
    bool owns(Weapon one) const { return one == Weapon::rifle || boons[static_cast<std::size_t>(one) - 1] > 0; }
    float max_health() const { return full_health + 25 * rank(Boon::vigor); }
    bool is_aiming() const { return since_shot < 0.5F || rethrow > 0; }
    bool is_down() const { return !(health > 0); }

    Status shoal_validate() const;
};
SHOAL_REFLECT(Player, seat, health, kills, reload, rethrow, since_shot, since_hit, since_wound, revived, rifle, weapon,
              boons, picks);

/// What the computer remembers of a player's plans.
struct Bot {
    Entity target = {};
    vec3 waypoint{0};
    float grenade_wait = 0;
};
SHOAL_REFLECT(Bot, target, waypoint, grenade_wait);

/// The child of a player that shows the character.
struct Figure {};
SHOAL_REFLECT(Figure);

enum class Breed : std::uint8_t { walker, runner, brute, bloater, warlord };
SHOAL_REFLECT_ENUM(Breed, walker, runner, brute, bloater, warlord);

/// One of the horde. The entity is a NavAgent, and has no collider.
struct Enemy {
    Breed breed = Breed::walker;
    float health = 1;
    /// Whether it makes for the players, or still waits in the ring round the keep.
    bool charges = false;
    /// Whether its present swing has landed, and the time that is left of that swing.
    bool has_struck = false;
    float swing = 0;
    /// The time for which it still reels from a hit, and still rises from the ground.
    float reeling = 0;
    float rising = 0;

    Status shoal_validate() const;
};
SHOAL_REFLECT(Enemy, breed, health, charges, has_struck, swing, reeling, rising);

/// On the enemy that leads each fifth wave. He slams the ground, and raises runners from it.
struct Warlord {
    static constexpr float windup_time = 1.2F;
    static constexpr float slam_radius = 8;

    float full_health = 1;
    /// The time until he may wind up again, and until the slam for which he has wound up.
    float cooldown = 0;
    float windup = 0;
};
SHOAL_REFLECT(Warlord, full_health, cooldown, windup);

/// A dead enemy, which flies by its Velocity or falls as a Ragdoll, lies for a while, and sinks.
struct Corpse {
    Breed breed = Breed::walker;
    /// The Rotation into which it topples.
    shoal::quat lying = shoal::no_rotation;
    bool has_landed = false;
};
SHOAL_REFLECT(Corpse, breed, lying, has_landed);

enum class Item : std::uint8_t { bullets, grenades, medkits };
SHOAL_REFLECT_ENUM(Item, bullets, grenades, medkits);

/// Each Item has one entity with this component, which is the target of all that hold it.
struct ItemKind {
    Item item = Item::bullets;

    Status shoal_validate() const;
};
SHOAL_REFLECT(ItemKind, item);

/// The inventory: a relation from a player or a pick-up to each ItemKind of which it has any.
struct Holds {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;

    std::uint32_t count = 0;
};
SHOAL_REFLECT(Holds, count);

/// A trigger that hands what it `Holds` to a player who touches it.
struct Pickup {};
SHOAL_REFLECT(Pickup);

/// A loose body: a crate or a barrel.
struct Prop {};
SHOAL_REFLECT(Prop);

/// A grenade, a barrel of powder, or what a bloater leaves.
struct Explosive {
    float radius = 6;
    /// The fuse burns once it is lit. A barrel's is lit by a shot or a blast.
    bool is_lit = false;
    float fuse = 0;
    /// The player who gets the kills.
    Entity owner = {};
    /// A bloater's blast harms players too.
    bool is_foul = false;
};
SHOAL_REFLECT(Explosive, radius, is_lit, fuse, owner, is_foul);

/// The sliding door of the hall. With no health left it is broken, until the wave is over.
struct Door {
    static constexpr float full_health = 150;

    bool is_shut = false;
    float health = full_health;

    bool is_broken() const { return !(health > 0); }
};
SHOAL_REFLECT(Door, is_shut, health);

/// The place before the door, which the enemies make for while a player hides behind it.
struct Doorstep {};
SHOAL_REFLECT(Doorstep);

/// The platform between the yard and the terrace, which goes up and down by itself.
struct Lift {
    /// How far it is into its round trip.
    float clock = 0;
};
SHOAL_REFLECT(Lift, clock);

enum class EffectKind : std::uint8_t { tracer, sparks, gore, blast, sparkle, pellet, volley, flame, beam, burst, slam };
SHOAL_REFLECT_ENUM(EffectKind, tracer, sparks, gore, blast, sparkle, pellet, volley, flame, beam, burst, slam);

/// Event: something has happened that the view shows with particles.
struct Effect {
    EffectKind kind = EffectKind::sparks;
    vec3 place{0};
    /// From a shot's `place` to its end. The length of a blast's, a burst's or a slam's is its radius.
    vec3 extent{0};
    std::uint64_t tick = 0;

    /// A rollback may move it by a tick or a step, and it is still the one that has been shown.
    bool shoal_same(const Effect& other) const { return kind == other.kind && glm::distance(place, other.place) < 1; }
};
SHOAL_REFLECT(Effect, kind, place, extent, tick);

/// Event: a player has fired.
struct Gunshot {
    Entity rifle = {};
};
SHOAL_REFLECT(Gunshot, rifle);

/// Ends its entity when the `age` has reached the `span`.
struct Fading {
    float span = 1;
    float age = 0;
};
SHOAL_REFLECT(Fading, span, age);

/// On all that a new game clears away.
struct OfThisGame {};
SHOAL_REFLECT(OfThisGame);

enum class Phase : std::uint8_t { respite, assault, lost, lobby };
SHOAL_REFLECT_ENUM(Phase, respite, assault, lost, lobby);

/// Singleton: the course of the game, and the totals of the run.
struct Siege {
    Phase phase = Phase::respite;
    /// The time since the phase began.
    float clock = 0;
    /// The wave that attacks, or in a respite, the next.
    std::uint32_t wave = 1;
    /// How many enemies charge now.
    std::uint32_t attackers = 0;
    shoal::Random random = shoal::Random();
    /// Whether this game is past its lobby.
    bool has_begun = false;
    std::uint64_t score = 0;
    /// With a player's seat and boons, it decides what that player is offered.
    std::uint32_t offer_seed = 0;

    std::uint32_t best_wave = 0;
    std::uint32_t defeats = 0;
    std::uint64_t kills = 0;
    std::uint64_t shots = 0;
    std::uint64_t blasts = 0;
    std::uint64_t pickups = 0;
    /// The enemies that have reached a player in peaceful mode, and those that have left the level.
    std::uint64_t arrived = 0;
    std::uint64_t fallen = 0;
};
SHOAL_REFLECT(Siege, phase, clock, wave, attackers, random, has_begun, score, offer_seed, best_wave, defeats, kills,
              shots, blasts, pickups, arrived, fallen);

}  // namespace horde
