#pragma once

#include <shoal/flock.hpp>

#include <algorithm>
#include <cmath>

// The boids model as it is written down: all pairs, real angles, double precision.
namespace reference {

using glm::dvec3;

struct Fish {
    dvec3 position;
    dvec3 velocity;
    int neighbors = 0;
    /// Another fish is so near the edge of its view that rounding decides whether it counts.
    bool borderline = false;
    /// The force from predators, obstacles and lures.
    dvec3 influence{0};
};

inline dvec3 heading_of(dvec3 velocity) { return velocity == dvec3(0) ? dvec3(0, 0, 1) : glm::normalize(velocity); }

inline dvec3 flocking_force(Fish& fish, const std::vector<Fish>& school, const shoal::FlockSettings& rules) {
    dvec3 away(0);
    dvec3 velocities(0);
    dvec3 positions(0);
    for (const Fish& other : school) {
        const dvec3 offset = other.position - fish.position;
        const double distance = glm::length(offset);
        if (distance == 0 || distance > rules.neighbor_distance * 1.001) continue;
        const double cosine = std::clamp(glm::dot(heading_of(fish.velocity), offset / distance), -1.0, 1.0);
        fish.borderline = fish.borderline || std::abs(distance / rules.neighbor_distance - 1) < 1e-6 ||
                          std::abs(cosine - std::cos(glm::radians<double>(rules.neighbor_fov))) < 1e-6;
        if (distance >= rules.neighbor_distance || glm::degrees(std::acos(cosine)) >= rules.neighbor_fov) continue;
        ++fish.neighbors;
        away -= offset / distance;
        velocities += other.velocity;
        positions += other.position;
    }
    if (fish.neighbors == 0) return dvec3(0);
    const double n = fish.neighbors;
    return double{rules.separation_weight} * away / n +
           double{rules.alignment_weight} * (velocities / n - fish.velocity) +
           double{rules.cohesion_weight} * (positions / n - fish.position);
}

template <class Source>
void feel(Fish& fish, const Source& source, dvec3 center, glm::dquat rotation) {
    const dvec3 local = glm::inverse(rotation) * (fish.position - center);
    const dvec3 half = dvec3(source.size) / 2.0;
    dvec3 out = local - glm::clamp(local, -half, half);
    const double gap = std::max(glm::length(out) - source.radius, 0.0);
    fish.borderline = fish.borderline || std::abs(gap - source.reach) < 1e-5;
    if (gap >= source.reach) return;
    if (out == dvec3(0)) {
        const dvec3 room = half - glm::abs(local);
        const int axis = room.x < std::min(room.y, room.z) ? 0 : room.y < room.z ? 1 : 2;
        out[axis] = local[axis];
    }
    double share = gap > 0 ? -1 : 0;
    if (std::is_same_v<Source, shoal::Predator>) share = 1 - gap / source.reach;
    if (std::is_same_v<Source, shoal::Obstacle>) share = source.reach / std::max(gap, 0.01);
    fish.influence += rotation * glm::normalize(out) * (share * source.weight);
}

inline std::vector<Fish> tick(const std::vector<Fish>& school, const shoal::FlockSettings& rules, double dt,
                              const shoal::Confines* confines = nullptr) {
    const dvec3 low = confines ? dvec3(confines->low) : dvec3(-rules.wall_scale / 2.0);
    const dvec3 high = confines ? dvec3(confines->high) : -low;
    std::vector<Fish> next = school;
    for (Fish& fish : next) {
        dvec3 acceleration = flocking_force(fish, school, rules) + fish.influence;
        for (int axis = 0; axis < 3; ++axis) {
            for (const double outward : {-1.0, 1.0}) {
                const double d = std::max(outward * ((outward > 0 ? high : low)[axis] - fish.position[axis]), 0.01);
                fish.borderline = fish.borderline || std::abs(d - rules.wall_distance) < 1e-5;
                if (d < rules.wall_distance)
                    acceleration[axis] -= outward * rules.wall_weight * rules.wall_distance / d;
            }
        }
        fish.velocity += acceleration * dt;
        fish.velocity = heading_of(fish.velocity) *
                        std::clamp<double>(glm::length(fish.velocity), rules.min_speed, rules.max_speed);
        fish.position += fish.velocity * dt;
        if (confines) fish.position = glm::clamp(fish.position, low, high);
    }
    return next;
}

}  // namespace reference
