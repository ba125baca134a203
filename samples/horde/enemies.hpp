#pragma once

#include <shoal/app/app.hpp>
#include <shoal/math/ray.hpp>
#include <shoal/spatial.hpp>
#include <shoal/transform/components.hpp>

#include "state.hpp"

namespace horde {

/// What all enemies of a Breed have in common.
struct BreedTraits {
    float health;
    float speed;
    /// Its height, as a share of a player's, and its radius in the crowd.
    float size;
    float radius;
    float damage;
    /// The share of a push that moves it.
    float give;
    /// What its death adds to the score.
    std::uint32_t points;
};

const BreedTraits& traits_of(Breed breed);

/// The lengths of an enemy's swing, of its reeling from a hit, and of its rising from the ground.
inline constexpr float swing_time = 1;
inline constexpr float reeling_time = 0.15F;
inline constexpr float rising_time = 1;

/// Singleton: where the enemies stood at the start of the tick. They have no colliders, so shots, blasts and bots
/// search this. It is rebuilt before any of them, and so is no part of the state.
class EnemyIndex {
public:
    static constexpr bool shoal_transient = true;

    struct Entry {
        Entity entity;
        vec3 feet{0};
        float size = 1;
        bool charges = false;

        vec3 chest() const { return feet + vec3(0, 1.2F * size, 0); }
    };

    /// An enemy in the way of a ray.
    struct Pierced {
        float distance = 0;
        Entity entity;
    };

    void rebuild(shoal::Query<const Enemy, const shoal::Position> enemies, shoal::JobSystem& jobs);

    std::span<const Entry> entries() const { return entries_; }
    /// Visits the enemies whose feet are within `radius` of a point.
    void each_within(vec3 point, float radius, shoal::FunctionRef<void(const Entry&)> visit) const;
    int count_within(vec3 point, float radius) const;
    /// The enemies that a ray meets within `reach`, the nearest first.
    std::vector<Pierced> pierce(const shoal::Ray& ray, float reach) const;

private:
    std::vector<Entry> entries_;
    std::vector<vec3> points_;
    shoal::NeighborGrid grid_;
};

/// Spawns an enemy that waits, and faces the keep.
Entity spawn_enemy(shoal::World& world, Breed breed, vec3 place);

/// Wounds an enemy and knocks it back. If that kills it, the player `by` gets the kill, and a bloater bursts.
void wound_enemy(shoal::World& world, Entity entity, float damage, vec3 push, Entity by);

/// Adds the system that rebuilds the EnemyIndex, which comes before all others.
void add_enemy_index(shoal::App& app);
/// Adds the systems in which enemies chase, strike, shove and die.
void add_enemies(shoal::App& app);

}  // namespace horde
